import { tableRow } from '../../base/markdown-tables.ts';
import { CONTEXT_FOLDER, type ContextFile, ENTRY, isSkill, META, type SkillName } from './context-files.ts';
import { GIT_LOG } from './facts/conventions.ts';
import type { Facts } from './facts/facts.ts';
import { code, type Fact } from './facts/project-files.ts';
import { MARKER_KEYS, MARKER_LINE } from './markers.ts';

/** Sections are kept this short so that a skill is worth an agent's time to read. */
const MAX_BULLETS = 16;
const PLACEHOLDER = '- (nothing detected: fill in)';
const VERIFY = '(bootstrap-detected — verify)';

type Sections = Record<string, (keyof Facts)[]>;

/** The titles and headings are those of repo-bootstrap.sh, because dev_agent_team's agents look for them. */
const SKILLS: Record<SkillName, { title: string; use: string; sections: Sections }> = {
  'repo-context': {
    title: 'Repo Context',
    use: 'before exploring',
    sections: {
      Purpose: ['purpose'],
      Structure: ['workspaces', 'folders'],
      'Important modules / entry points': ['entries'],
      [`Dependencies ${VERIFY}`]: ['dependencies'],
      'Runtime requirements': ['versions'],
      'Generated vs handwritten files': ['generated'],
      'Dangerous areas / fragile components': ['hubs'],
      'Known technical decisions': ['decisions'],
    },
  },
  architecture: {
    title: 'Architecture',
    use: 'before a change that crosses components',
    sections: {
      'Components & modules': ['components'],
      'Boundaries & ownership': ['owners', 'workspaces'],
      'Architectural rules & constraints': [],
      'Integration points': ['interfaces', 'services'],
      'Known architectural decisions': ['decisions'],
    },
  },
  'build-and-test': {
    title: 'Build & Test',
    use: 'before running or checking anything',
    sections: {
      [`Framework / toolchain ${VERIFY}`]: ['toolchain', 'versions'],
      'Build commands': ['install', 'build', 'run'],
      'Test commands': ['test'],
      'Lint / type-check / static analysis': ['lint'],
      'Validation order': ['ci'],
      'Known build/test gotchas': [],
    },
  },
  conventions: {
    title: 'Conventions',
    use: 'before writing code or a commit',
    sections: {
      'Language / style': ['languages', 'style'],
      Naming: ['naming'],
      'Structure / layout': ['tests'],
      'Workflow (branching, commits, review)': ['workflow'],
      'Constraints / gotchas': [],
    },
  },
  deployment: {
    title: 'Deployment',
    use: 'before changing how it ships or runs',
    sections: {
      [`Deployment targets / environments ${VERIFY}`]: ['targets'],
      'Build / packaging for deploy': ['packaging'],
      'Runtime requirements': ['runtime', 'services'],
      'Operations / rollout / rollback': ['releases', 'ci'],
      'Monitoring / logs / troubleshooting': ['monitoring'],
    },
  },
};

const RULES = `- Read this file first, and then the skill for your own kind of work.
- Verify before you rely on a fact here. The code is the authority.
- Do not explore again what is recorded already.
- Add only lasting facts that you have checked, and only to a file that your role owns. Keep what still holds in it.
- Keep task details out. They belong in AgentsReport/, and new folders such as knowledge/ or state/ need a concrete reason.
- When you add to a generated file, freeze it with \`tend context freeze FILE\` or by removing its marker. No later run rewrites it.
- When the repository disproves a fact, the file's owner corrects it.
- The Reviewer validates all of this against the source, and the Maintainer clears out stale facts and duplicates.`;

function bullet({ text, source }: Fact): string {
  if (source.endsWith('/')) return `- ${code(source)}: ${text}`;
  if (text.endsWith('for example')) return `- ${text} ${code(source)}`;
  return text === code(source) ? `- ${text}` : `- ${text} (${source === GIT_LOG ? source : code(source)})`;
}

function bullets(facts: Fact[], most = MAX_BULLETS): string {
  const rest = facts.length > most ? [`- … and ${facts.length - most} more`] : [];
  return [...facts.slice(0, most).map(bullet), ...rest].join('\n') || PLACEHOLDER;
}

const document = (head: string, sections: [string, string][]): string =>
  `${[head, ...sections.map(([heading, body]) => `## ${heading}\n\n${body}`)].join('\n\n')}\n`;

function skillText({ name, owner, holds }: ContextFile, facts: Facts): string {
  const { title, use, sections } = SKILLS[name as SkillName];
  const front = `---\nname: ${name}\ndescription: For this repository, ${holds}. Read it ${use}.\n${MARKER_KEYS}\n---`;
  const remark = `> Owner: ${owner}. Each fact names the file that shows it: verify it there.`;
  return document(
    `${front}\n\n# ${title}\n\n${remark}`,
    Object.entries(sections).map(([heading, topics]) => [heading, bullets(topics.flatMap((topic) => facts[topic]))]),
  );
}

function entryText(facts: Facts, name: string, present: ContextFile[]): string {
  const brief = (skill: SkillName, few: Fact[]): string => {
    const path = present.find((file) => file.name === skill)?.path;
    return [...(few.length > 0 || !path ? [bullets(few, 6)] : []), ...(path ? [`- More in ${code(path)}`] : [])].join(
      '\n',
    );
  };
  const owners = [
    ['File', 'Owner', 'Holds'],
    ['---', '---', '---'],
    ...present.map(({ path, owner, holds }) => [code(path), owner, holds]),
  ];
  return document(`${MARKER_LINE}\n# AGENTS.md — Repository Intelligence for ${code(name)}`, [
    ['What this repository is', bullets([...facts.purpose.slice(0, 1), ...facts.languages.slice(0, 2)])],
    ['How it is structured', brief('repo-context', facts.workspaces.slice(0, 4))],
    [
      'Build & test',
      brief(
        'build-and-test',
        [facts.install, facts.build, facts.test, facts.lint].flatMap((commands) => commands.slice(0, 1)),
      ),
    ],
    ['Conventions', brief('conventions', facts.style.slice(0, 2))],
    ['Architecture constraints', brief('architecture', [])],
    ['Deployment / runtime', brief('deployment', facts.targets.slice(0, 2))],
    ['Rules for agents (binding)', `${RULES}\n\n${owners.map(tableRow).join('\n')}`],
    [
      'Bootstrap metadata',
      `- ${code(META)} holds the fingerprints. \`tend context status\` says whether all this is still fresh.`,
    ],
  ]);
}

export const POINTER_LINE = `Read ${code(ENTRY)} before any task: it says what this repository is and how to work in it.`;

/**
 * Returns the text of a context file. `present` lists the files that the context will have, and `handWritten` names an
 * instruction file that the pointer may hide.
 */
export function textOf(
  file: ContextFile,
  facts: Facts,
  name: string,
  present: ContextFile[],
  handWritten?: string,
): string {
  if (file.name === 'entry') return entryText(facts, name, present);
  if (isSkill(file)) return skillText(file, facts);
  const skills = present.filter(isSkill).map((skill) => skill.name);
  const rules = handWritten
    ? `Also follow any ${handWritten} in or above the folder that you work in: people wrote those rules.\n`
    : '';
  return `${MARKER_LINE}\n# Repository Intelligence\n\n${POINTER_LINE}\n${rules}The skills in ${code(`${CONTEXT_FOLDER}/skills/`)} have more: ${skills.join(', ')}. Verify what they say against the code.\n`;
}
