import { sha256 } from '../../base/hash.ts';
import type { User } from '../forge/shapes.ts';
import { type Block, marksIn, withoutBlankEnds } from './blocks.ts';
import { normalized } from './lines.ts';
import { isBotOrTrusted, type Thread } from './thread.ts';

/** The forge updates an issue's timestamp up to this long after the event that changed it. */
const STAMP_SLACK_MS = 1000;

/** A post is the issue's body, or a comment. */
export interface Post {
  /** The id is undefined for the issue's body. */
  id: number | undefined;
  user: User;
  body: string;
  html_url: string;
  created_at: number;
  updated_at: number;
}

export interface Spec {
  content: string;
  sha256: string;
  text: Post;
  /** The block is undefined if the spec is the issue's whole body. */
  block: Block | undefined;
}

export type SpecSearch = {
  /** These are all the blocks by the bot or by trusted people, oldest first. */
  versions: Spec[];
  warnings: string[];
} & (
  | { spec: Spec; problem?: undefined; isBroken?: undefined }
  | { spec?: undefined; problem: string; isBroken: boolean }
);

/**
 * Returns the issue's body as a post. The API does not date its edits, so an update that left no event counts as one.
 */
function bodyOf({ issue, comments, events }: Thread): Post {
  const latest = Math.max(issue.created_at, comments.at(-1)?.created_at ?? 0, events.at(-1)?.created_at ?? 0);
  const isEdited = issue.updated_at > latest + STAMP_SLACK_MS;
  return { ...issue, id: undefined, updated_at: isEdited ? issue.updated_at : issue.created_at };
}

export const postsOf = (thread: Thread): Post[] => [bodyOf(thread), ...thread.comments];

const specOf = (content: string, text: Post, block?: Block): Spec => ({
  content,
  sha256: sha256(content),
  text,
  block,
});

/** Names where a spec is, as in `comment:412` or `body`. */
export const sourceOf = ({ text }: Spec): string => (text.id === undefined ? 'body' : `comment:${text.id}`);

/**
 * Finds the current spec, which is the last block. If that block is broken, an older spec is never used in its place.
 */
export function findSpec(thread: Thread): SpecSearch {
  const counts = ({ user }: Post): boolean => isBotOrTrusted(thread.people, user);
  const texts = postsOf(thread);
  const all = texts.flatMap((text) => marksIn(text.body).map((mark) => ({ mark, text })));
  const marks = all.filter(({ text }) => counts(text));
  const versions = marks.flatMap(({ mark, text }) => (mark.kind === 'block' ? specOf(mark.content, text, mark) : []));
  const last = marks.at(-1);
  const about = (found: { text: Post }[], warning: (text: Post) => string): string[] =>
    [...new Set(found.map(({ text }) => text))].slice(-3).map(warning);
  const warnings = [
    ...about(
      all.filter(({ mark, text }) => mark.kind === 'block' && !counts(text)),
      ({ user, html_url }) => `A spec block by ${user.login}, who is not trusted, was ignored: ${html_url}`,
    ),
    ...about(
      versions.filter(({ text }) => last && text !== last.text && text.updated_at > last.text.created_at),
      ({ html_url }) => `An older spec was edited after the current one was posted, which changes nothing: ${html_url}`,
    ),
  ];
  const refused = (problem: string, isBroken = false): SpecSearch => ({ versions, warnings, problem, isBroken });
  if (last?.mark.kind === 'broken')
    return refused(`The spec is broken: ${last.mark.why}. Mend it in ${last.text.html_url}`, true);
  const [body] = texts as [Post];
  const whole = withoutBlankEnds(normalized(body.body).split('\n'));
  const spec = versions.at(-1) ?? (counts(body) && whole ? specOf(whole, body) : undefined);
  if (spec) return { versions, warnings, spec };
  return refused(
    `There is no spec: the issue ${whole ? 'is by someone who is not trusted' : 'has no text'}. Plan first.`,
  );
}

/** Returns the text of the spec's heading, if it has one. */
export const titleOf = ({ content }: Spec): string | undefined =>
  /^ {0,3}#[ \t]*spec:(.*)$/im.exec(content)?.[1]?.trim() || undefined;
