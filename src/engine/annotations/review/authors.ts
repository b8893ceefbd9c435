import type { Commit } from '../../../base/git/objects.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { FileHistory } from '../history/past-merges.ts';
import { textsAt } from '../history/versions.ts';
import { WHOLE_ENTRY } from '../store/field-path.ts';
import { entriesOf, valueIn } from './old-versions.ts';

/** This is one field of an annotation or, without a field, all of it. */
interface Place {
  nodeId: string;
  field: string | undefined;
}

/** Finds the commit that wrote each place as it stands at `tip`. That need not be the latest commit of its branch. */
export async function findAuthors(
  repo: Repo,
  path: string,
  tip: string,
  places: Place[],
): Promise<(Commit | undefined)[]> {
  const traitsOf = (text: string | undefined): string[] => {
    const entries = entriesOf(text);
    return places.map(({ nodeId, field: named = WHOLE_ENTRY }) => {
      // The hash and the date of an entry change without anyone writing its text.
      const field = named === WHOLE_ENTRY ? `${WHOLE_ENTRY}.annotation` : named;
      return JSON.stringify([nodeId, field, valueIn(entries, { nodeId, field })]);
    });
  };
  const [text] = await textsAt(repo, path, [tip]);
  const traits = traitsOf(text);
  const commits = await new FileHistory(repo, path).introducing([tip], new Set(traits), traitsOf);
  return traits.map((trait) => commits.get(trait));
}
