import { join } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import type { Repo } from '../../base/git/repo.ts';
import { keysOfAll, listOf, own, ownAt } from '../../base/json.ts';
import { parseStrictJson } from '../../base/strict-json.ts';
import { plainText } from '../../base/text.ts';
import { withinTime } from '../../base/time-limit.ts';
import type { Graph, GraphNode } from './graph.ts';

export const DOMAINS_FILE = 'repovine.domains.json';
const MATCH_MS = 2000;

/** A domain is a group of modules that `repovine.domains.json` declares. */
export interface Domain {
  name: string;
  aliases: string[];
  members: Set<GraphNode>;
}

export interface Domains {
  list: Domain[];
  /** Each problem is a sentence about something in the file that was skipped. */
  problems: string[];
}

/** Reads the declared domains. A pattern may match a module's path from the root or from its package, as repovine's manual and code differ. */
export function readDomains(repo: Repo, graph: Graph): Domains {
  const data = attempt(() =>
    parseStrictJson(plainText(readText(join(repo.root, DOMAINS_FILE), DOMAINS_FILE) ?? '{}'), DOMAINS_FILE),
  );
  if (data instanceof TendError) return { list: [], problems: [data.message] };
  const problems: string[] = [];
  const pathsOf = ({ file }: GraphNode): string[] => {
    const folder = graph.sources.projectOf(file)?.ownerOf(file, true)?.folder ?? '.';
    return folder === '.' ? [file] : [file, file.slice(folder.length + 1)];
  };
  const matching = (name: string, source: string): GraphNode[] => {
    try {
      const pattern = new RegExp(source, 'i');
      const found = withinTime(MATCH_MS, () =>
        candidates.filter(({ paths }) => paths.some((path) => pattern.test(path))),
      )?.value;
      if (found) return found.map(({ node }) => node);
      problems.push(`${DOMAINS_FILE}: a path of ${name} took too long to match, and was skipped.`);
    } catch {
      problems.push(
        `${DOMAINS_FILE}: ${JSON.stringify(source)} in ${name} is not a regular expression, and was skipped.`,
      );
    }
    return [];
  };
  const names = keysOfAll(own(data, 'domains'));
  const candidates = names.length > 0 ? [...graph.nodes.values()].map((node) => ({ node, paths: pathsOf(node) })) : [];
  const list = names.map((name) => ({
    name,
    aliases: listOf(ownAt(data, 'domains', name, 'aliases')).map(String),
    members: new Set(listOf(ownAt(data, 'domains', name, 'paths')).flatMap((source) => matching(name, String(source)))),
  }));
  return { list, problems };
}

/** Finds a domain by its name or an alias, with or without `domain:`. */
export function domainNamed({ list }: Domains, text: string): Domain | undefined {
  const wanted = text.replace(/^domain:/, '').toLowerCase();
  return list.find(({ name, aliases }) => [name, ...aliases].some((each) => each.toLowerCase() === wanted));
}
