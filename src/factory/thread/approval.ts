import type { Trigger } from './commands.ts';
import type { Spec } from './spec.ts';
import { isBotOrTrusted, type Thread } from './thread.ts';

const MIN_HASH = 7;

export const isHashOf = ({ sha256 }: Spec, typed: string): boolean =>
  typed.length >= MIN_HASH && sha256.startsWith(typed);

/**
 * Returns why the trigger does not approve this spec, if it does not. An approval covers only what the person saw. A
 * hash identifies that exactly, and without one any doubt is a refusal.
 */
export function whyNotApproved(
  { comments, events, people }: Thread,
  spec: Spec,
  { spec: approved, position, at }: Trigger,
): string | undefined {
  const { sha256, text } = spec;
  if (approved !== undefined)
    return isHashOf(spec, approved)
      ? undefined
      : `The spec is now \`${sha256.slice(0, 12)}\`, and not the one that was approved.`;
  if ((text.id ?? 0) > position) return 'A newer spec was posted after this build was asked for.';
  if (text.updated_at > at) return 'The spec was edited after this build was asked for.';
  const between = comments.filter(
    ({ id, user }) => id > (text.id ?? 0) && id < position && isBotOrTrusted(people, user),
  );
  if (between.some(({ updated_at }) => updated_at > at))
    return 'A later comment, which may have held the spec, was edited after this build was asked for.';
  const hidesEdit =
    text.id === undefined &&
    [...comments, ...events].some(({ user, created_at }) => created_at > at && !people.isBot(user));
  return hidesEdit
    ? 'The issue has moved on since this build was asked for, and the forge does not say whether its text was edited.'
    : undefined;
}
