import { posix } from 'node:path';
import { type Finding, fileFinding } from '../../base/findings.ts';
import { textAt } from '../../engine/bootstrap/tree.ts';
import { markdownUnder } from '../../engine/clients/markdown-files.ts';
import { SKILL_FOLDERS } from '../../engine/clients/paths.ts';
import { opencodeFrontMatter } from './documents.ts';

export interface Skills {
  /** Maps each skill's name to its file. */
  loaded: Map<string, string>;
  findings: Finding[];
}

export function readSkills(root: string): Skills {
  const loaded = new Map<string, string>();
  const findings: Finding[] = [];
  const files = markdownUnder(root, SKILL_FOLDERS).filter((path) => /\/skill\.md$/i.test(path));
  const folders = files.filter((path) => path.endsWith('/SKILL.md')).map((path) => `${posix.dirname(path)}/`);
  // Inside a skill's folder, a `skill.md` in another letter case is just one of that skill's files.
  for (const file of files.filter(
    (path) => path.endsWith('/SKILL.md') || !folders.some((folder) => path.startsWith(folder)),
  )) {
    const report = (severity: Finding['severity'], rule: string, message: string): unknown =>
      findings.push(fileFinding(severity, rule, file, message));
    const header =
      posix.basename(file) === 'SKILL.md' ? opencodeFrontMatter(textAt(root, file) ?? '') : 'it is not named SKILL.md';
    if (typeof header === 'string' || typeof header.name !== 'string') {
      const cause = typeof header === 'string' ? header : 'its front matter has no name';
      report('error', 'dropped-skill', `opencode silently ignores this skill: ${cause}.`);
      continue;
    }
    if (!header.description)
      report('error', 'dropped-skill', 'opencode never offers this skill to a model: it has no description.');
    if (loaded.has(header.name))
      report('warning', 'duplicate-skill', `${loaded.get(header.name)} has the same name, and only one is loaded.`);
    loaded.set(header.name, file);
  }
  return { loaded, findings };
}
