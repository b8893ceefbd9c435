import type { ChangePreview } from '../../base/changes/preview.ts';
import { plural } from '../../base/text.ts';
import type { Status } from '../../factory/forge/shapes.ts';
import { reportIn } from '../../factory/runs/report.ts';
import { normalized } from '../../factory/thread/lines.ts';
import { conflictOf, type PullThread, type SubmittedReview } from '../../factory/thread/pull.ts';
import { withoutRecord } from '../../factory/thread/records.ts';
import type { People, Thread } from '../../factory/thread/thread.ts';
import { type Line, type Span, span } from '../../ui/text/line.ts';
import { renderMarkdown } from '../../ui/text/markdown.ts';
import { hunkRows } from '../../ui/text/side-by-side.ts';
import { wrap } from '../../ui/text/wrap.ts';

const MAX_DIFF_LINES = 5000;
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
    lines: [[...author(user), words(isBot(user) ? (withoutRecord(body).split('\n')[0] ?? '') : body)]],
  }));
  return [...ofReviews, ...ofComments].sort((a, b) => a.position - b.position).flatMap(({ lines }) => lines);
}

function stateRows({ pullThread, people }: Thread, width: number): Line[] {
  if (!pullThread) return [];
  const { pull, checks } = pullThread;
  const report = reportIn(normalized(pull.body));
  const remarks = remarkLines(pullThread, people);
  const lines = [
    mergeLine(pullThread),
    ...(checks.length > 0 ? checks.map(checkLine) : [[span('No check has reported', 'dim')]]),
    ...(remarks.length > 0 ? remarks : [[span('No review yet', 'dim')]]),
  ];
  return [
    ...lines.flatMap((line) => wrap(line, width)),
    [],
    ...(report ? [...renderMarkdown(report, width).rows, []] : []),
  ];
}

function diffRows(files: ChangePreview[], width: number): Line[] {
  let room = MAX_DIFF_LINES;
  const rows = files.flatMap(({ target, body = [], hunks }) => {
    const isShown = room > 0;
    const parts = hunks.flatMap(({ lines, newStart }) => {
      const shown = lines.slice(0, Math.max(0, room));
      room -= lines.length;
      return shown.length > 0 ? [[span(`line ${Math.max(1, newStart)}`, 'dim')], ...hunkRows([shown], width)] : [];
    });
    return isShown
      ? [[span(target, 'strong'), span(body.map((line) => ` · ${line}`).join(''), 'dim')], ...parts, []]
      : [];
  });
  return room < 0 ? [...rows, [span(`… and ${plural(-room, 'more line')}`, 'dim')]] : rows;
}

/** Returns a pull request's conflicts, checks, reviews and verification, and then its diff side by side. */
export const pullRows = (thread: Thread, files: ChangePreview[], width: number): Line[] => [
  ...stateRows(thread, width),
  ...diffRows(files, width),
];
