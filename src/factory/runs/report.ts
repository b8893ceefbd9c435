import { fenced } from '../../base/markdown.ts';
import { plural } from '../../base/text.ts';
import { code, shortList } from '../../engine/bootstrap/project-files.ts';
import type { Verified } from './attempts.ts';
import type { ChangedFile, Effects } from './effects.ts';
import { modelText } from './replies.ts';
import type { RunResult } from './run.ts';
import type { CommandResult } from './verify.ts';

const START = '<!-- tend:report -->';
const END = '<!-- tend:report-end -->';
/** The forge treats a pull request whose title starts like this as a draft. */
export const DRAFT = 'WIP: ';
const MAX_LISTED = 20;
const MAX_LAST_LINE = 120;

/** A passing command's last line shows whether it really did something, as "'test' is up to date" does not. */
function resultLine({ command, ending, hasPassed, ms, output }: CommandResult): string {
  const last = hasPassed
    ? output
        .slice(output.lastIndexOf('\n') + 1)
        .trim()
        .slice(0, MAX_LAST_LINE)
        .replaceAll('`', "'")
    : '';
  return `- ${hasPassed ? '✓' : '✗'} ${code(command)} ${ending} (${Math.round(ms / 1000)} s)${last && `, ending in ${code(last.toWellFormed())}`}`;
}

const filesText = (files: ChangedFile[]): string =>
  shortList(
    files.map(({ path, verb }) => `${code(path)} (${verb})`),
    MAX_LISTED,
  );

/** Returns paragraphs that say what `tend` ran and saw. */
export function verificationText({ commit, verification, gaveUp }: Verified, attempts = 1): string[] {
  const { verdict, results, skipped } = verification;
  if (verdict === 'none')
    return [
      '**Nothing was verified.** The default branch sets no commands under `factory.verify` in `tend.config.yml`.',
    ];
  const tries = attempts > 1 ? ` The agent had ${plural(attempts, 'try', 'tries')}.` : '';
  const failed = results.find(({ hasPassed }) => !hasPassed);
  return [
    `**Verification ${verdict}** in a clean checkout of ${commit}.${tries}${gaveUp ? ` A further try was given up: ${gaveUp}` : ''}`,
    [...results.map(resultLine), ...skipped.map((command) => `- ${code(command)} was not run`)].join('\n'),
    ...(failed ? [fenced(failed.output || '(it printed nothing)', 'text')] : []),
  ];
}

export function effectsText({ tests, scripts, staleAnnotations, covered }: Effects): string[] {
  return [
    scripts.length > 0 && `**It changes what those commands do or read:** ${filesText(scripts)}.`,
    tests.length > 0 && `**It changes tests:** ${filesText(tests)}.`,
    staleAnnotations.length > 0 &&
      `**It makes ${plural(staleAnnotations.length, 'annotation')} stale:** ${shortList(staleAnnotations.map(code), MAX_LISTED)}.`,
    covered.length > 0 && `**It records as covered:** ${shortList(covered, MAX_LISTED)}.`,
  ].flatMap((paragraph) => paragraph || []);
}

/** Returns the part of a pull request's text that `tend` keeps up to date. */
export const reportOf = (paragraphs: string[]): string =>
  [START, '## What tend ran and saw', ...paragraphs.map(modelText), END].join('\n\n');

/** Replaces the report in a pull request's text, and keeps what people have written around it. */
export function withReport(body: string, report: string): string {
  const start = body.indexOf(START);
  const end = body.indexOf(END, start);
  return start < 0 || end < 0
    ? `${body.trimEnd()}\n\n${report}`
    : body.slice(0, start) + report + body.slice(end + END.length);
}

/** Returns the report in a pull request's text, without its heading. */
export function reportIn(body: string): string | undefined {
  const [, rest] = body.split(START);
  return rest
    ?.split(END)[0]
    ?.replace(/^\s*## .*/, '')
    .trim();
}

/** Quotes the agent, so that no heading or verdict in its words can pass for `tend`'s own. */
export const quotedAgent = (words: string): string => words.replace(/^/gm, '> ').replace(/^> $/gm, '>');

export const outcomeOf = ({ verification }: Verified): RunResult['outcome'] =>
  verification.verdict === 'failed' ? 'failed' : 'ok';
