import type { Graph, GraphNode } from './graph.ts';

/** This is a module that a walk of the graph reached, and in how many steps. */
export interface Reached {
  node: GraphNode;
  depth: number;
}

function walk(
  start: GraphNode,
  first: GraphNode[],
  next: (node: GraphNode) => GraphNode[],
  maxDepth = Infinity,
): Reached[] {
  const depths = new Map([[start, 0]]);
  for (const [node, depth] of depths) {
    if (depth >= maxDepth) continue;
    for (const other of node === start ? first : next(node)) if (!depths.has(other)) depths.set(other, depth + 1);
  }
  return [...depths].slice(1).map(([node, depth]) => ({ node, depth }));
}

/** Returns the names that `user` takes from `node`, or nothing if it takes the whole module or only loads it. */
export function namesTaken(graph: Graph, user: GraphNode, node: GraphNode): string[] | undefined {
  const names = graph.dependenciesOf(user).get(node);
  return names && [...names].map((name) => name.replace(/^\./, ''));
}

/**
 * Returns the modules that depend on this one, nearest first. With `exportName`, the first step leads only to those that take that
 * name, or that take the whole module and so may use it.
 */
export function dependentsOf(
  graph: Graph,
  node: GraphNode,
  { exportName, maxDepth }: { exportName?: string; maxDepth?: number } = {},
): Reached[] {
  const mayUse = (user: GraphNode): boolean => {
    if (exportName === undefined) return true;
    if (graph.dependenciesOf(user).has(node)) return namesTaken(graph, user, node)?.includes(exportName) ?? true;
    const { loads, reexports } = user.outline;
    return loads.length > 0 || reexports.some(({ name }) => name === exportName || name === '*');
  };
  // Whoever takes a name through a barrel depends on its declarer directly, so the barrel's other users are not affected.
  const onlyPassesOn = (other: GraphNode): boolean =>
    other.imports.length === 0 && other.outline.loads.length === 0 && other.outline.reexports.length > 0;
  return walk(
    node,
    graph.dependentsOf(node).filter(mayUse),
    (other) => (onlyPassesOn(other) ? [] : graph.dependentsOf(other)),
    maxDepth,
  );
}

/** Returns the modules that this one depends on, nearest first. */
export function upstreamOf(graph: Graph, node: GraphNode, maxDepth?: number): Reached[] {
  const next = (each: GraphNode): GraphNode[] => [...graph.dependenciesOf(each).keys(), ...each.uses];
  return walk(node, next(node), next, maxDepth);
}
