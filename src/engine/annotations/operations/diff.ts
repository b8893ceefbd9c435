import * as z from 'zod';
import { TendError } from '../../../base/errors.ts';
import { namedCommit } from '../../../base/git/objects.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { gitAnswer } from '../../../base/git/run.ts';
import { defineOperation } from '../../../base/operations/operation.ts';
import { plural } from '../../../base/text.ts';
import { textsAt } from '../history/versions.ts';
import { diffStores } from '../reports/diff.ts';
import { sessionOf } from '../session.ts';
import { storePath } from '../store/location.ts';
import { parseStore } from '../store/parse.ts';
import type { Store } from '../store/store.ts';

/** Reads a range as `git diff` does. There is no second commit if the work tree is meant. */
async function commitsOf(repo: Repo, range: string): Promise<[string, string | undefined]> {
  const [first, dots, second] = range.split(/(\.{2,3})(.*)/s);
  const { id: from } = await namedCommit(repo, first || 'HEAD');
  if (!dots) return [from, undefined];
  const { id: to } = await namedCommit(repo, second || 'HEAD');
  const start = dots === '...' ? await gitAnswer(repo.root, ['merge-base', from, to]) : from;
  if (!start) throw new TendError(`the two sides of ${range} have no common history. Use two dots.`);
  return [start, to];
}

async function storeAt(repo: Repo, commit: string): Promise<Store> {
  const path = storePath(repo);
  const [text] = await textsAt(repo, path, [commit]);
  return parseStore(text, `${path} (in ${commit.slice(0, 7)})`);
}

export const diffAnnotations = defineOperation({
  command: 'annotations diff',
  summary: 'Show which annotations changed between two commits, field by field',
  example: 'tend annotations diff main..agent/tax',
  input: z.object({
    range: z
      .string()
      .optional()
      .describe('A..B, A...B from their merge base, or one commit against the work tree; by default HEAD'),
  }),
  positional: ['range'],
  async run(context, { range = 'HEAD' }) {
    const session = await sessionOf(context);
    const [from, to] = await commitsOf(session.repo, range);
    const after = to ? await storeAt(session.repo, to) : (await session.store()).store;
    const { notes, confirmed } = diffStores(await storeAt(session.repo, from), after);
    const rest = confirmed > 0 ? ` In ${plural(confirmed, 'other')}, only hashes or dates changed.` : '';
    return { result: { notes }, summary: `${plural(notes.length, 'annotation')} changed.${rest}` };
  },
});
