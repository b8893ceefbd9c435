import { listed } from '../../../base/text.ts';
import type { Graph, GraphNode } from '../../graph/graph.ts';
import { AT_LOAD, hasPartChanged, type Meaning } from '../../graph/meaning.ts';
import type { NoMeaning } from '../../graph/meanings.ts';
import type { FileVersion } from '../../graph/old-texts.ts';

/** A cause is a file whose change makes an annotation stale: the annotation's own, or one that its module imports. */
export interface Cause {
  file: string;
  node: GraphNode | undefined;
  /** This is the hash that the annotation recorded for the file, if it did. */
  hash: string | undefined;
  /** These imported names changed. */
  names?: string[];
  /** This says why the change may be harmless, but cannot be shown to be. */
  doubt?: NoMeaning['lack'] | 'whole-import' | 'at-load' | 'not-recorded' | 'redirected' | 'gone' | 'dropped';
  /** This id is in the annotation's baseline, but the module no longer leads to it. */
  lostId?: string;
}

const DOUBTS: Record<NonNullable<Cause['doubt']>, string> = {
  'not-in-git': 'the earlier code was not found in git, so it cannot be compared',
  shallow: 'this is a shallow clone, so the history to compare it with is missing: run git fetch --unshallow',
  unparsed: 'it is too large to compare',
  'whole-import': 'it is imported as a whole, or through a module that is',
  'at-load': 'what it does when it is loaded has changed',
  'not-recorded': 'the annotation does not record its earlier state',
  gone: 'it is gone',
  dropped: 'it no longer has what is imported',
  redirected: 'a re-export now leads there',
};

export function describeDoubt({ doubt }: Cause): string {
  return doubt ? ` (${DOUBTS[doubt]})` : '';
}

/** Describes a changed import, to follow "it imports". */
export function describeImport(cause: Cause): string {
  return `${cause.names ? `${listed(cause.names)} from ` : ''}${cause.file}`;
}

/** In Go, Rust and Java an edge has only the names that are declared now, so those that were removed are looked for here. */
function removedNames({ outline: { names } }: GraphNode, before: Meaning, after: Meaning): string[] {
  if (!names) return [];
  const words = new Set([...names.mentioned, ...names.aliases.map(({ path }) => path)].join(' ').match(/[\w$]+/g));
  return Object.keys(before.parts).filter(
    (name) => !Object.hasOwn(after.parts, name) && words.has(name.replace(/^\./, '')),
  );
}

/** Compares earlier versions of modules with the present ones by their meanings, and notes which versions that takes. */
export class Comparer {
  readonly versions: FileVersion[] = [];
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  /** Returns the cause if the module's code has changed since it had this hash, and nothing if only its text has. */
  ofOwnCode(node: GraphNode, hash: string): Cause | undefined {
    const cause = { file: node.file, node, hash };
    const found = this.meaningsOf(node, hash);
    if (!Array.isArray(found)) return { ...cause, doubt: found };
    return found[0].hash === found[1].hash ? undefined : cause;
  }

  /** Returns the cause if a change of the module reaches this importer. */
  ofImport(importer: GraphNode, node: GraphNode, hash: string): Cause | undefined {
    const names = this.graph.dependenciesOf(importer).get(node);
    const cause = { file: node.file, node, hash };
    const found = this.meaningsOf(node, hash);
    if (!Array.isArray(found)) return { ...cause, doubt: found };
    const [before, after] = found;
    if (before.hash === after.hash) return undefined;
    if (!names) return { ...cause, doubt: 'whole-import' };
    const changed = [
      ...[...names].filter((name) => hasPartChanged(before, after, name)),
      ...removedNames(importer, before, after),
    ];
    if (changed.length > 0) return { ...cause, names: changed.map((name) => name.replace(/^\./, '')) };
    return hasPartChanged(before, after, AT_LOAD) ? { ...cause, doubt: 'at-load' } : undefined;
  }

  private meaningsOf({ file, hashes }: GraphNode, hash: string): [Meaning, Meaning] | Cause['doubt'] {
    if (!this.graph.sources.languageOf(file)) return undefined;
    const versions = [
      { file, hash },
      { file, hash: hashes[0] },
    ];
    this.versions.push(...versions);
    const [before, after] = versions.map((version) => this.graph.meanings.of(version));
    if (before && 'lack' in before) return before.lack;
    if (after && 'lack' in after) return after.lack;
    return before && after && [before, after];
  }
}
