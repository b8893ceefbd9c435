/** This part stands for everything that happens when the module is loaded. */
export const AT_LOAD = '';
/** This part stands for the statements that pass on all names of other modules. */
export const STARS = '*';

/** A meaning is a file's code without its comments and its formatting, as hashes. */
export interface Meaning {
  hash: string;
  /** Each top-level name has the hash of its declarations, and then the other top-level names that those use. */
  parts: Record<string, [hash: string, ...uses: string[]]>;
}

const partOf = ({ parts }: Meaning, name: string): Meaning['parts'][string] | undefined =>
  Object.hasOwn(parts, name) ? parts[name] : undefined;

/** Returns whether this part differs between the two versions, or anything in the file that it uses. */
export function hasPartChanged(before: Meaning, after: Meaning, name: string): boolean {
  if (before.hash === after.hash) return false;
  if (name !== AT_LOAD && !partOf(before, name) && !partOf(after, name)) {
    // Unless the name comes from another module, it is made in a way that cannot be followed.
    return partOf(before, STARS) ? partOf(before, STARS)?.[0] !== partOf(after, STARS)?.[0] : true;
  }
  const reached = new Set([name]);
  for (const each of reached) {
    const [oldHash, ...oldUses] = partOf(before, each) ?? [];
    const [hash, ...uses] = partOf(after, each) ?? [];
    if (hash !== oldHash) return true;
    for (const used of [...oldUses, ...uses]) reached.add(used);
  }
  return false;
}
