import { TendError } from '../errors.ts';
import type { Context } from './context.ts';

/** This is apart from the context, which loads the code that runs git, because the merge driver needs none of that. */
export function requireWritable({ isReadOnly, isDryRun }: Pick<Context, 'isReadOnly' | 'isDryRun'>): void {
  if (isReadOnly && !isDryRun) throw new TendError('--read-only is set, so nothing was written.');
}
