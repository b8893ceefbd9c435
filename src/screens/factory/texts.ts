import { collapseSpace, plural } from '../../base/text.ts';
import { ago } from '../../base/times.ts';
import type { IssueStatus } from '../../factory/issue-status.ts';
import { withoutBlocks } from '../../factory/thread/blocks.ts';
import { normalized } from '../../factory/thread/lines.ts';
import { costText, phaseName, recordText, type Step, totalsOf, withoutRecord } from '../../factory/thread/records.ts';
import { postsOf, type Spec } from '../../factory/thread/spec.ts';
import { codeText } from '../../ui/syntax/highlighter.ts';
import { type Line, type Span, span } from '../../ui/text/line.ts';
import { renderMarkdown } from '../../ui/text/markdown.ts';
import type { Comparison } from '../../ui/text/side-by-side.ts';

const MAX_DRAWN = 20_000;
const MAX_SAID = 300;

export const HOW_TO_CONNECT = [
  span('The factory turns an issue into a pull request: you agree on a spec with an agent, and approve its build.\n\n'),
  span('To connect your Forgejo or Gitea, set these and start tend again:\n\n'),
  span('  TEND_FORGE_URL    ', 'title'),
  span('its address, such as https://forge.example\n'),
  span('  TEND_FORGE_TOKEN  ', 'title'),
  span('your token, with write:issue and write:repository\n'),
  span('  TEND_BOT_TOKEN    ', 'title'),
  span("a bot account's token, for runs\n\n"),
  span('Then run: tend factory init && tend doctor\n'),
];

/** Returns a text as it is written, since rendering would hide comments and links' targets from the person who approves it. */
export const sourceText = (content: string): Line => codeText(content, 'markdown');

export const shortHash = ({ sha256 }: Spec): string => sha256.slice(0, 12);

/** Compares the spec with the one that it replaced, or else with the latest other one in the thread. */
export function specComparison(
  { specSearch: { spec, versions } }: IssueStatus,
  replaced: Spec | undefined,
): Comparison | undefined {
  const previous = replaced ?? versions.findLast(({ sha256 }) => sha256 !== spec?.sha256);
  if (!spec || !previous) return undefined;
  return {
    before: `${previous.content}\n`,
    after: `${spec.content}\n`,
    labels: [`before · ${shortHash(previous)}`, `now · ${shortHash(spec)}`],
  };
}

export function specNote({ specSearch: { spec }, thread }: IssueStatus): string | undefined {
  if (!spec) return undefined;
  const { user, created_at, updated_at } = spec.text;
  const author = thread.people.isBot(user) ? 'the agent' : user.login;
  const origin = spec.block ? `by ${author}` : "the issue's own text";
  return [origin, ...(updated_at > created_at ? ['edited'] : []), shortHash(spec)].join(' · ');
}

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

/** Returns the rows of a thread. `latest` is the row on which its last comment starts. */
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
      record && `${phaseName(record.phase)} · ${record.outcome.replace('_', ' ')} · ${costText(totalsOf([record]))}`,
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

const stepsText = (steps: Step[] = []): Span =>
  span(steps.map(({ ms, text }) => `${String(Math.round(ms / 1000)).padStart(5)} s  ${text}\n`).join(''), 'dim');

function liveText({ stage, summary, activity }: IssueStatus, now: number): Line {
  if (activity) {
    const seconds = Math.max(0, Math.floor((now - (activity.since ?? now)) / 1000));
    return [
      span(`● ${activity.step ?? 'at work on another machine'} · ${seconds} s\n`, 'title'),
      span(activity.detail ? `  ${activity.detail}\n` : ''),
      stepsText(activity.steps),
      span('\n'),
    ];
  }
  if (stage !== 'planning' && stage !== 'building') return [];
  return [span(`${summary}\n`), span('To take it here, run: tend factory watch --allow-host\n\n', 'dim')];
}

export function runsText(status: IssueStatus, now: number): Line {
  const { records, totals } = status;
  const live = liveText(status, now);
  const past = records
    .toReversed()
    .flatMap((record) => [
      record.outcome === 'ok' ? span('✓ ', 'good') : span('! ', 'bad'),
      span(recordText(record)),
      span(` · ${ago(record.comment.created_at, now)}\n`, 'dim'),
      stepsText(record.steps),
    ]);
  const sum = `\n${plural(totals.runs, 'run')} · ${plural(totals.tokens, 'token')} · ${costText(totals)}`;
  return [
    ...live,
    ...past,
    records.length > 0 ? span(sum, 'strong') : span(live.length > 0 ? '' : 'No run yet.', 'dim'),
  ];
}
