import { collapseSpace, plural } from '../../base/text.ts';
import { ago } from '../../base/times.ts';
import type { IssueStatus } from '../../factory/issue-status.ts';
import { withoutBlocks } from '../../factory/thread/blocks.ts';
import { normalized } from '../../factory/thread/lines.ts';
import { costText, recordText, totalsOf, withoutRecord } from '../../factory/thread/records.ts';
import { postsOf } from '../../factory/thread/spec.ts';
import { type Line, span } from '../../ui/line.ts';
import { renderMarkdown } from '../../ui/markdown.ts';

const MAX_DRAWN = 20_000;
const MAX_SAID = 300;

export const HOW_TO_CONNECT = [
  span('The factory turns an issue into a pull request: you settle a spec with an agent, and approve its build.\n\n'),
  span('To connect your Forgejo or Gitea, set these and start tend again:\n\n'),
  span('  TEND_FORGE_URL    ', 'title'),
  span('its address, such as https://forge.example\n'),
  span('  TEND_FORGE_TOKEN  ', 'title'),
  span('your token, with write:issue and write:repository\n'),
  span('  TEND_BOT_TOKEN    ', 'title'),
  span("a bot account's token, for runs\n\n"),
  span('Then run: tend factory init && tend doctor\n'),
];

/** As it is written, since rendering would hide comments and links' targets from the person who approves it. */
export const sourceText = (content: string): Line =>
  content.split('\n').map((line) => span(`${line}\n`, /^#{1,6} /.test(line) ? 'title' : undefined));

export function specText({ specSearch: { spec, problem, warnings } }: IssueStatus): Line {
  const remarks = warnings.map((warning) => span(`${warning}\n\n`, 'bad'));
  // The agent's questions stand in the same comment, and should be seen before an approval.
  const said = spec?.block ? withoutRecord(withoutBlocks(spec.text.body)).slice(0, MAX_SAID) : '';
  if (said)
    remarks.push(
      span(`${spec?.text.user.login}: ${collapseSpace(said)}${said.length === MAX_SAID ? '…' : ''}\n\n`, 'dim'),
    );
  return [...remarks, ...(spec ? sourceText(spec.content) : [span(problem, 'bad')])];
}

/** `latest` is the row of the last comment. */
export function threadRows(
  { thread, records }: IssueStatus,
  width: number,
  now: number,
): { rows: Line[]; latest: number } {
  const { isBot, isTrusted } = thread.people;
  const byComment = new Map(records.map((record) => [record.comment.id, record]));
  const parts = postsOf(thread).map(({ id, user, body, created_at, updated_at }): Line[] => {
    const record = byComment.get(id ?? 0);
    const remarks = [
      !isBot(user) && !isTrusted(user) && 'not trusted',
      ago(created_at, now),
      id && updated_at > created_at && 'edited',
      record && `${record.phase} · ${record.outcome.replace('_', ' ')} · ${costText(totalsOf([record]))}`,
    ];
    const text = withoutBlocks(isBot(user) ? withoutRecord(normalized(body)) : body, ['', '*(a spec)*', '']);
    const { rows } = renderMarkdown(text.length > MAX_DRAWN ? `${text.slice(0, MAX_DRAWN)}…` : text, width - 2);
    return [
      [span(user.login, 'strong'), span(` · ${remarks.filter(Boolean).join(' · ')}`, 'dim')],
      ...rows.map((row) => [span('  '), ...row]),
      [],
    ];
  });
  const rows = parts.flat().slice(0, -1);
  return { rows, latest: rows.length + 1 - (parts.at(-1)?.length ?? 0) };
}

export function runsText({ stage, summary, activity, records, totals }: IssueStatus, now: number): Line {
  const seconds = Math.max(0, Math.floor((now - (activity?.since ?? now)) / 1000));
  const live = activity
    ? [
        span(`● ${activity.step ?? 'at work on another machine'} · ${seconds} s\n`, 'title'),
        span(activity.detail ? `  ${activity.detail}\n\n` : '\n'),
      ]
    : stage === 'planning' || stage === 'building'
      ? [span(`${summary}\n`), span('To take it here, run: tend factory watch --allow-host\n\n', 'dim')]
      : [];
  const past = records
    .toReversed()
    .flatMap((record) => [
      record.outcome === 'ok' ? span('✓ ', 'good') : span('! ', 'bad'),
      span(recordText(record)),
      span(` · ${ago(record.comment.created_at, now)}\n`, 'dim'),
    ]);
  const sum = `\n${plural(totals.runs, 'run')} · ${plural(totals.tokens, 'token')} · ${costText(totals)}`;
  return [
    ...live,
    ...past,
    records.length > 0 ? span(sum, 'strong') : span(live.length > 0 ? '' : 'No run yet.', 'dim'),
  ];
}
