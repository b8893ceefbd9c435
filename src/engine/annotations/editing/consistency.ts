import { keysOfAll, listOf, own } from '../../../base/json.ts';
import { sourceText } from '../../graph/sources.ts';
import type { Catalog, NodeStatus } from '../freshness/catalog.ts';

/** Describes a statement in an annotation that the code contradicts. */
export interface Inconsistency {
  field: string;
  kind: 'unknown-name' | 'contradicts-hints';
  detail: string;
}

/** Says how the code contradicts an annotation that calls it pure. That is shown wherever the annotation's state is. */
export function contradictionOf({ node, entry }: NodeStatus): string | undefined {
  const isPure = listOf(entry?.annotation.sideEffects).some((effect) => own(effect, 'kind') === 'pure');
  const effects = node?.outline.effects ?? [];
  return isPure && effects.length > 0 ? `it is declared pure, but calls ${effects.join(', ')}` : undefined;
}

export function certainInconsistencies(catalog: Catalog, status: NodeStatus): Inconsistency[] {
  const { node, entry } = status;
  if (!node || !entry) return [];
  const exported = new Set(entry.annotation.keyExports ? catalog.graph.exportsOf(node).map(({ name }) => name) : []);
  const canTell = [...exported].some((name) => name !== 'default') && !catalog.graph.hasUnknownExports(node);
  const unknown = canTell ? catalog.describedExports(status).filter((name) => !exported.has(name)) : [];
  const found = unknown.map(
    (name): Inconsistency => ({
      field: 'keyExports',
      kind: 'unknown-name',
      detail: `${node.file} does not export ${name}`,
    }),
  );
  const detail = contradictionOf(status);
  if (detail) found.push({ field: 'sideEffects', kind: 'contradicts-hints', detail });
  return found;
}

/**
 * Returns the certain inconsistencies, plus environment variables that the source file does not mention. Those may be
 * correct, because another module can read a variable on this one's behalf. This reads the source file.
 */
export function allInconsistencies(catalog: Catalog, status: NodeStatus): Inconsistency[] {
  const { node, entry } = status;
  const variables = keysOfAll(entry?.annotation.envDependencies);
  const text = node && variables.length > 0 ? sourceText(catalog.working.repo, node.file) : undefined;
  const unseen = variables.filter((name) => text?.includes(name) === false);
  return [
    ...certainInconsistencies(catalog, status),
    ...unseen.map(
      (name): Inconsistency => ({
        field: 'envDependencies',
        kind: 'unknown-name',
        detail: `${node?.file} does not mention ${name}`,
      }),
    ),
  ];
}
