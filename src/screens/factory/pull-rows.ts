import type { ChangePreview } from '../../base/changes/preview.ts';
import { plural } from '../../base/text.ts';
import type { Status } from '../../factory/forge/shapes.ts';
import { reportIn } from '../../factory/runs/report.ts';
import { NOT_VERIFIED, pullProblems } from '../../factory/thread/feedback.ts';
import { normalized } from '../../factory/thread/lines.ts';
import { conflictOf, type PullThread, type SubmittedReview } from '../../factory/thread/pull.ts';
import { withoutRecord } from '../../factory/thread/records.ts';
import type { People, Thread } from '../../factory/thread/thread.ts';
import { type Line, type Span, span } from '../../ui/text/line.ts';
import { renderMarkdown } from '../../ui/text/markdown.ts';
import { hunkRows } from '../../ui/text/side-by-side.ts';
import { wrap } from '../../ui/text/wrap.ts';

const MAX_DIFF_LINES = 5000;
const MAX_OUTPUT_LINES = 20;
const MAX_WORDS_LENGTH = 2000;
const REVIEW_STATES: Record<string, Span> = {
  APPROVED: span('approved', 'good'),
  REQUEST_CHANGES: span('requested changes', 'bad'),
};

function checkLine({ context, status, description }: Status): Line {
  const marks: Record<string, Span> = {
    success: span('✓ ', 'good'),
    pending: span('● ', 'dim'),
    skipped: span('- ', 'dim'),
  };
  return [
    marks[status] ?? span('✗ ', 'bad'),
    span(`${context} `),
    span([status, description].filter(Boolean).join(' · '), 'dim'),
  ];
}

function mergeLine(pullThread: PullThread): Line {
  const { base, draft } = pullThread.pull;
  const words = {
    yes: span(`✗ It conflicts with ${base?.ref}`, 'bad'),
    no: span('✓ No conflict', 'good'),
    unknown: span(`? ${base?.ref} has moved, and the forge does not say whether a draft conflicts`, 'dim'),
  };
  return [words[conflictOf(pullThread)], span(draft ? ' · draft' : '', 'strong')];
}

/** Returns a reply of the bot without its links, and without the verdict, which the report has. */
const answersIn = (body: string): string =>
  withoutRecord(body)
    .replace(/\n+\*\*(Verification \w+|Nothing was verified\.)\*\*.*/s, '')
    .replace(/^- \[([^\]]+)\]\(\S*\)/gm, '- $1')
    .replaceAll('\n\n', '\n');

/** People's words are shown as they are written, since rendering would hide text that the model gets. */
function remarkLines({ reviews, comments }: PullThread, { isBot, isTrusted }: People): Line[] {
  const author = (user: SubmittedReview['user']): Line => [
    span(`${user.login} `, 'strong'),
    span(isBot(user) || isTrusted(user) ? '' : '(not trusted) ', 'dim'),
  ];
  const words = (body: string): Span => span(normalized(body).trim().slice(0, MAX_WORDS_LENGTH));
  const ofReviews = reviews.map(({ position, user, state, dismissed, body, lineComments }) => ({
    position,
    lines: [
      [
        ...author(user),
        REVIEW_STATES[state] ?? span('commented'),
        span(dismissed ? ' (dismissed)' : '', 'dim'),
        span(body ? ': ' : ''),
        words(body),
      ],
      ...lineComments.map((comment) => [
        span(`  ${comment.path}:${comment.position || comment.original_position} `, 'title'),
        ...(comment.user.id === user.id ? [] : author(comment.user)),
        words(comment.body),
      ]),
    ],
  }));
  const ofComments = comments.map(({ id, user, body }) => ({
    position: id,
    lines: [[...author(user), words(isBot(user) ? answersIn(body) : body)]],
  }));
  return [...ofReviews, ...ofComments].sort((a, b) => a.position - b.position).flatMap(({ lines }) => lines);
}

function stateRows(thread: Thread, report: string, width: number): Line[] {
  const { pullThread, people } = thread;
  if (!pullThread) return [];
  const { checks } = pullThread;
  const remarks = remarkLines(pullThread, people);
  const lines = [
    mergeLine(pullThread),
    ...(checks.length > 0 ? checks.map(checkLine) : [[span('No check has reported', 'dim')]]),
    ...(pullProblems(thread).includes(NOT_VERIFIED)
      ? [[span(`✗ It ${NOT_VERIFIED}. Press f to verify them`, 'bad')]]
      : []),
  ];
  return [
    ...lines.flatMap((line) => wrap(line, width)),
    ...(report ? [...renderMarkdown(report, width).rows, []] : []),
    ...(remarks.length > 0 ? remarks : [[span('No review yet', 'dim')]]).flatMap((line) => wrap(line, width)),
    [],
  ];
}

function diffRows(files: ChangePreview[], width: number): Line[] {
  let room = MAX_DIFF_LINES;
  const rows = files.flatMap(({ target, body = [], hunks }) => {
    const isShown = room > 0;
    const parts = hunks.flatMap(({ lines, newStart }, nth) => {
      const shown = lines.slice(0, Math.max(0, room));
      room -= lines.length;
      return shown.length > 0 ? [...(nth > 0 ? [[span('…', 'dim')]] : []), ...hunkRows([shown], width, newStart)] : [];
    });
    return isShown
      ? [[span(target, 'strong'), span(body.map((line) => ` · ${line}`).join(''), 'dim')], ...parts, []]
      : [];
  });
  return room < 0 ? [...rows, [span(`… and ${plural(-room, 'more line')}`, 'dim')]] : rows;
}

/** Returns a pull request's conflicts, checks, verification and reviews, and then its diff side by side. */
export function pullRows(thread: Thread, files: ChangePreview[], width: number): Line[] {
  const report = reportIn(normalized(thread.pullThread?.pull.body ?? '')) ?? '';
  const output = /^(`{3,})text\n.*?\n\1$/ms.exec(report)?.[0] ?? '';
  if (output.split('\n').length <= MAX_OUTPUT_LINES)
    return [...stateRows(thread, report, width), ...diffRows(files, width)];
  return [
    ...stateRows(thread, report.replace(output, 'Its output follows the diff.'), width),
    ...diffRows(files, width),
    [span('Output of the failed command', 'strong')],
    ...renderMarkdown(output, width).rows,
  ];
}
