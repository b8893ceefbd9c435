// Tells where a log's messages start, and how severe each is.
import { parseJsonLine } from './json-lines.ts';

export const LEVELS = ['debug', 'info', 'warning', 'error'] as const;
export type Level = (typeof LEVELS)[number];

/** In a session's log a message starts at a heading, in a stamped log at a time stamp, and in any other at the margin. */
export type Layout = 'session' | 'stamped' | 'plain';

const STAMPED = /^(?:\{|(?! {2}|\t).{0,120}?\d:\d\d?:\d)/;
const HEADING = /^ {0,6}## /;
const SESSION_HEADING = /^ {0,6}## .*\d{4}-\d\d-\d\d[T ]\d\d[:-]\d\d/m;
const BAD_EVENT = /FAIL|ESCALATION|DENIED|EXPIRED/;

const WORDS: Record<Level, string> = {
  error: 'emerg(?:ency)?|alert|crit(?:ical)?|fatal|d?panic|severe|err(?:or)?',
  warning: 'warn(?:ing)?',
  info: 'notice|info(?:rmation(?:al)?)?',
  debug: 'debug|trace|verbose|fine(?:r|st)?',
};
const ANY_WORD = Object.values(WORDS).join('|');
const LEVEL_OF_WORD = LEVELS.map((level) => [level, new RegExp(`^(?:${WORDS[level]})$`, 'i')] as const);
const LEVEL_OF_LETTER: Record<string, Level> = {
  V: 'debug',
  D: 'debug',
  I: 'info',
  W: 'warning',
  E: 'error',
  F: 'error',
};

/** Each of these finds the level that a line states. The first that matches decides. */
const STATED_LEVELS = [
  /%[\w-]+-([0-7])-[A-Z\d]/,
  /%%\d*\w+\/([0-7])\//,
  /^([IWEF])\d{4} \d/,
  /^[\d-]+ [\d:.]+ +\d+ +\d+ ([VDIWEF]) /,
  new RegExp(String.raw`\b(${ANY_WORD.toUpperCase()})\b`),
  new RegExp(String.raw`(?:level="?|[[<](?:\w+[:.])?|\d, )(${ANY_WORD})(?=[\]>" ]|$)`, 'i'),
];
const STATED_WITHIN = 200;

export function layoutOf(path: string, start: string): Layout {
  if (path.endsWith('.md') && SESSION_HEADING.test(start)) return 'session';
  const lines = start.split('\n').filter((line) => /^\S/.test(line));
  return lines.filter((line) => STAMPED.test(line)).length > lines.length / 3 ? 'stamped' : 'plain';
}

/** Returns whether the line belongs to the message above it, as a line of a stack trace does. */
export function isContinuation(text: string, layout: Layout): boolean {
  if (layout === 'session') return !HEADING.test(text);
  return layout === 'stamped' ? !STAMPED.test(text) : /^[ \t]/.test(text);
}

/** Reads a level's name, a syslog severity from 0 to 7, or one of the numbers from 10 to 60 that pino and Bunyan write. */
export function levelNamed(name: string): Level | undefined {
  if (!/^\d+$/.test(name)) return LEVEL_OF_LETTER[name] ?? LEVEL_OF_WORD.find(([, words]) => words.test(name))?.[0];
  const number = Number(name);
  if (number >= 10) return LEVELS[Math.max(0, Math.min(3, Math.floor(number / 10) - 2))];
  if (number <= 4) return number === 4 ? 'warning' : 'error';
  return number === 7 ? 'debug' : 'info';
}

function statedLevel(text: string): string | undefined {
  const start = text.slice(0, STATED_WITHIN);
  const priority = /^<(\d{1,3})>/.exec(start)?.[1];
  if (priority) return String(Number(priority) % 8);
  for (const pattern of STATED_LEVELS) {
    const name = pattern.exec(start)?.[1];
    if (name) return name;
  }
  return undefined;
}

/** Returns the level of a message's first line. A syslog file states none, so there its words decide. */
export function levelOf(text: string, layout: Layout): Level {
  if (layout === 'session' && BAD_EVENT.test(text)) return 'error';
  if (layout === 'session') return text.includes('WARNING') ? 'warning' : 'info';
  const json = parseJsonLine(text);
  const message = json?.message ?? text;
  const stated = levelNamed(json?.level ?? statedLevel(message) ?? '');
  if (stated) return stated;
  if (/\b(error|fatal|panic|failed|failure)\b/i.test(message)) return 'error';
  return /\bwarn(ing)?\b/i.test(message) ? 'warning' : 'info';
}
