import * as z from 'zod';
import { dollars } from '../../agents/run/events.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { plural } from '../../base/text.ts';
import type { Comment } from '../forge/shapes.ts';
import type { Thread } from './thread.ts';

const count = z.number().nonnegative();

/** Later versions of the record only add keys, so a record of any version is accepted. */
const schema = z.object({
  v: z.number(),
  trigger: z.string(),
  phase: z.string(),
  outcome: z.string(),
  model: z.string().nullish(),
  ms: count.default(0),
  tokens: z.object({ input: count, output: count }).default({ input: 0, output: 0 }),
  /** The cost is in US dollars, or null if it is unknown. */
  cost: count.nullable().default(null),
  spec: z.string().nullish(),
  commit: z.string().nullish(),
  pull: z.number().optional(),
  /**
   * This is the id of the latest comment or event that the run saw. The run answers every trigger of its phase up to
   * there.
   */
  seen: z.number().optional(),
  /** This names the setting that refused or stopped the run. */
  limit: z.string().optional(),
  /** This is `passed`, `failed`, or `none` if no command is set. Records from before verification existed lack it. */
  verified: z.string().optional(),
  /** This counts how often the model worked on the change, which is more than once after a failed verification. */
  attempts: z.number().optional(),
  /** Each entry of the step log has its time in milliseconds since the start. */
  steps: z.array(z.object({ ms: count, text: z.string() })).optional(),
});

export type RunRecord = z.infer<typeof schema>;
export type Outcome = 'ok' | 'no_changes' | 'refused' | 'failed' | 'timeout' | 'cancelled';
export type Phase = 'plan' | 'build' | 'fix';
export type Step = NonNullable<RunRecord['steps']>[number];

/** A revision's phase is stored as `fix`, after the command that asks for one. */
export const phaseName = (phase: string): string => (phase === 'fix' ? 'revision' : phase);

export interface PostedRecord extends RunRecord {
  comment: Comment;
}

export const parseRecord = (json: string | undefined): RunRecord | undefined =>
  schema.safeParse(parseOrUndefined(json)).data;

export const recordIn = (body: string): RunRecord | undefined =>
  parseRecord(/^<!-- tend:run (.*) -->\s*$/m.exec(body)?.[1]);

/** Returns the thread's run records. Only those in the bot's comments count. */
export function recordsOf({ comments, people }: Pick<Thread, 'comments' | 'people'>): PostedRecord[] {
  return comments.flatMap((comment) => {
    const record = people.isBot(comment.user) ? recordIn(comment.body) : undefined;
    return record ? { ...record, comment } : [];
  });
}

export const latestPullOf = (thread: Pick<Thread, 'comments' | 'people'>): number | undefined =>
  recordsOf(thread).findLast(({ pull }) => pull)?.pull;

export interface Totals {
  runs: number;
  ms: number;
  tokens: number;
  cost: number;
  /** This counts the runs whose model has no known price. They are not included in `cost`. */
  unpriced: number;
}

const tokensOf = ({ tokens }: RunRecord): number => tokens.input + tokens.output;

export function totalsOf(records: RunRecord[]): Totals {
  const sum = (of: (record: RunRecord) => number): number => records.reduce((total, each) => total + of(each), 0);
  return {
    runs: records.length,
    ms: sum(({ ms }) => ms),
    tokens: sum(tokensOf),
    cost: Number(sum(({ cost }) => cost ?? 0).toFixed(8)),
    unpriced: sum((record) => Number(record.cost === null && tokensOf(record) > 0)),
  };
}

export function costText({ cost, unpriced }: Totals): string {
  if (unpriced === 0) return dollars(cost);
  return cost > 0 ? `${dollars(cost)} or more` : 'cost unknown';
}

const VERDICTS: Record<string, string> = { passed: 'verified', failed: 'verification failed', none: 'not verified' };

/** Describes a run, as in `build · ok · acme/m1 · 48 s · 9,940 tokens · $0.031`. */
export function recordText(record: RunRecord): string {
  const { phase, outcome, model, ms, verified } = record;
  const totals = totalsOf([record]);
  const used = totals.tokens > 0 || totals.cost > 0;
  const usage = [
    model ?? 'default model',
    `${Math.round(ms / 1000)} s`,
    plural(totals.tokens, 'token'),
    costText(totals),
  ];
  const noUsage = outcome === 'refused' ? 'no model used' : 'no usage reported';
  const verdict = VERDICTS[verified ?? ''];
  return [
    phaseName(phase),
    outcome.replace('_', ' '),
    ...(verdict ? [verdict] : []),
    ...(used ? usage : [noUsage]),
  ].join(' · ');
}

export const recordLines = (record: RunRecord): string =>
  `<sub>${recordText(record)}</sub>\n\n<!-- tend:run ${JSON.stringify(record).replaceAll('>', '\\u003e')} -->`;

/** Returns a bot's comment without its record and hidden markers. */
export const withoutRecord = (body: string): string =>
  body.replace(/^(<sub>.*<\/sub>|<!-- tend:.*-->)[ \t]*\r?$/gm, '').trim();
