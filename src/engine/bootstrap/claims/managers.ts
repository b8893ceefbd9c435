import { posix } from 'node:path';
import { folderOf } from '../project-files.ts';
import { IN_TESTS } from '../samples.ts';
import type { Claim, ClaimOf, Doubt } from './claim.ts';
import type { Evidence } from './evidence.ts';
import { strengthOf } from './hedges.ts';
import type { Sentence } from './sentences.ts';

/** Each family has package managers that exclude each other, with the files that show which one a project uses. */
const FAMILIES: Record<string, RegExp>[] = [
  {
    pnpm: /^pnpm-(lock|workspace)\.yaml$/,
    yarn: /^yarn\.lock$/,
    bun: /^bun\.lockb?$/,
    npm: /^(package-lock|npm-shrinkwrap)\.json$/,
  },
  { uv: /^uv\.lock$/, poetry: /^poetry\.lock$/, pdm: /^pdm\.lock$/, pipenv: /^Pipfile$/ },
  { gradle: /^(build|settings)\.gradle(\.kts)?$/, maven: /^pom\.xml$/ },
];
const MANAGER = String.raw`[*\x60]*(npm|pnpm|yarn|bun|uv|poetry|pdm|pipenv|gradle|maven)\b[*\x60]*(?![-/]|\.\w|\s[a-z-]+[^\x60\s]*\x60)`;
const PHRASES = [
  String.raw`\b(?:uses?|using|(?:managed|built|installed|locked|pinned) (?:with|by|via|through|using)|builds with)\s+${MANAGER}`,
  String.raw`\b(?:package|dependency|build) (?:manager|management|system|tool)\W*(?:is\W+)?${MANAGER}`,
  String.raw`\b${MANAGER}\s+(?:workspaces?|monorepo|(?:is|as) (?:the|our) (?:\w+ )?(?:package|dependency|build))`,
].map((source) => new RegExp(source, 'gi'));

export function managerClaims({ text, placeOf }: Sentence): Claim[] {
  if (/\b(users?|consumers?|customers?|supports?|if|can|may)\b/i.test(text)) return [];
  return PHRASES.flatMap((phrase) => [...text.matchAll(phrase)]).flatMap(
    ({ 0: match, 1: name = '', index }): Claim[] =>
      strengthOf(text.slice(0, index), text.slice(index + match.length)) === 'none'
        ? []
        : [{ kind: 'manager', name: name.toLowerCase(), ...placeOf(index) }],
  );
}

/** A manager is contradicted if the nearest project uses another of its family, and no project near it uses this one. */
export function managerDoubt(evidence: Evidence, { name }: ClaimOf<'manager'>, bases: string[]): Doubt | undefined {
  const { project } = evidence;
  const family = FAMILIES.find((each) => name in each) ?? {};
  const signs = evidence.once(family, () =>
    project.files.flatMap((file) => {
      const base = posix.basename(file);
      const declared =
        base === 'package.json' ? /"packageManager"\s*:\s*"(\w+)@/.exec(project.text(file))?.[1] : undefined;
      const manager = Object.keys(family).find((each) => each === declared || family[each]?.test(base));
      return manager ? { manager, file } : [];
    }),
  );
  const own = signs.filter(({ file }) => bases.includes(folderOf(file)));
  const elsewhere = signs.filter(({ file }) => !IN_TESTS.test(file));
  const [used] = [...own, ...elsewhere];
  if (!used || [...own, ...elsewhere].some(({ manager }) => manager === name)) return undefined;
  return {
    rule: 'wrong-package-manager',
    message: `this project uses ${used.manager}, not ${name}: see ${used.file}.`,
  };
}
