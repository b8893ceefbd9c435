import { CONTEXT_FOLDER, type ContextFile, ENTRY, isSkill, type SkillName } from './context-files.ts';
import { GIT_LOG } from './facts/conventions.ts';
import type { Facts } from './facts/facts.ts';
import type { Fact } from './facts/project.ts';
import { MARKER_KEYS, MARKER_LINE } from './markers.ts';
import { code } from './project-files.ts';

/** All generated text together stays below this size, because agents pay for it in every task. */
const MAX_BYTES = 12_000;
const MAX_BULLETS = 8;
/** A longer fact has quoted something that is not a name or a command. */
const MAX_FACT_LENGTH = 1000;
const VERIFY = '(bootstrap-detected — verify)';

type Sections = Record<string, (keyof Facts)[]>;

/**
 * The titles and headings are those of repo-bootstrap.sh, so that dev_agent_team's agents find their way. Each topic
 * has one place, and the purpose and the leading commands have theirs in the entry file.
 */
const SKILLS: Record<SkillName, { title: string; use: string; sections: Sections }> = {
  'repo-context': {
    title: 'Repo Context',
    use: 'before exploring',
    sections: {
      Purpose: ['purpose', 'description'],
      Structure: ['workspaces'],
      'Important modules / entry points': ['entries'],
      'Generated vs handwritten files': ['generated'],
    },
  },
  architecture: {
    title: 'Architecture',
    use: 'before a change that crosses components',
    sections: {
      'Components & modules': ['components'],
      'Integration points': ['interfaces'],
      'Known architectural decisions': ['decisions'],
    },
  },
  'build-and-test': {
    title: 'Build & Test',
    use: 'before running or checking anything',
    sections: {
      [`Framework / toolchain ${VERIFY}`]: ['versions'],
      'Main commands': ['commands'],
      'Build commands': ['builds'],
      'Test commands': ['tests'],
      'Lint / type-check / static analysis': ['checks'],
      'Validation order': ['gates'],
    },
  },
  conventions: {
    title: 'Conventions',
    use: 'before writing code or a commit',
    sections: {
      'Structure / layout': ['testPlaces'],
      'Workflow (branching, commits, review)': ['workflow'],
    },
  },
  deployment: {
    title: 'Deployment',
    use: 'before changing how it ships or runs',
    sections: {
      [`Deployment targets / environments ${VERIFY}`]: ['targets'],
      'Build / packaging for deploy': ['packaging'],
      'Runtime requirements': ['services'],
      'Monitoring / logs / troubleshooting': ['monitoring'],
    },
  },
};

const RULES = `- The code is the authority. Verify a fact here before you rely on it, but do not explore again what is recorded.
- Add only lasting facts that you have checked, and only to a file that your role owns. Task details go in AgentsReport/.
- After adding to a generated file, run \`tend context freeze FILE\` or remove its marker, so that no later run rewrites it.
- A file's owner corrects it. The Reviewer checks it against the source, and the Maintainer reports what is stale.`;

export const POINTER_LINE = `Read ${code(ENTRY)} before any task: it says what this repository is and how to work in it.`;

export interface TextInput {
  facts: Facts;
  /** This is the repository's name. */
  name: string;
  /** These are the files that the context will have. */
  present: ContextFile[];
  /** A person keeps the entry file, so the facts that would lead there go into the skills. */
  isEntryHandWritten: boolean;
  /** This names an instruction file that the pointer may hide. */
  handWritten: string | undefined;
}

function bullet({ text, source }: Fact): string {
  if (!source || text.includes(code(source))) return `- ${text}`;
  return `- ${text} (${source === GIT_LOG ? source : code(source)})`;
}

const bullets = (facts: Fact[], most: number): string =>
  facts
    .map(bullet)
    .filter((line) => line.length <= MAX_FACT_LENGTH)
    .slice(0, most)
    .join('\n');

/** A section without a body is left out. */
const document = (head: string, sections: [string, string][]): string =>
  `${[head, ...sections.flatMap(([heading, body]) => (body ? `## ${heading}\n\n${body}` : []))].join('\n\n')}\n`;

function skillText({ name, owner, holds }: ContextFile, input: TextInput, most: number): string {
  const facts = input.isEntryHandWritten ? input.facts : { ...input.facts, purpose: [], commands: [] };
  const { title, use, sections } = SKILLS[name as SkillName];
  const front = `---\nname: ${name}\ndescription: For this repository, ${holds}. Read it ${use}.\n${MARKER_KEYS}\n---`;
  const bodies = Object.entries(sections).map(([heading, topics]): [string, string] => {
    const isInEntry = topics.includes('commands') && input.facts.commands.length > facts.commands.length;
    const own = topics.flatMap((topic) => facts[topic]);
    return [heading, isInEntry ? `They are in ${code(ENTRY)}.` : bullets(own, most)];
  });
  const isEmpty = bodies.every(([, body]) => !body);
  const invitation = isEmpty ? ' Nothing more was detected. Add what you learn.' : '';
  return document(`${front}\n\n# ${title}\n\n> Owner: ${owner}.${invitation}`, bodies);
}

function entryText({ facts, name, present }: TextInput, most: number): string {
  const hasFacts = (skill: SkillName): boolean =>
    Object.values(SKILLS[skill].sections)
      .flat()
      .some((topic) => topic !== 'purpose' && topic !== 'commands' && facts[topic].length > 0);
  const skills = present
    .filter(isSkill)
    .map(
      ({ name: skill, path, owner, holds }) =>
        `- ${code(path)}: ${holds}${hasFacts(skill as SkillName) ? '' : ' (nothing was detected)'}. Owner: ${owner}`,
    );
  return document(`${MARKER_LINE}\n# AGENTS.md — Repository Intelligence for ${code(name)}`, [
    ['What this repository is', bullets(facts.purpose, 1)],
    ['Build & test', bullets(facts.commands, Math.max(MAX_BULLETS, 2 * most))],
    ['Conventions', bullets(facts.guides, MAX_BULLETS)],
    ['Skills', skills.join('\n')],
    ['Rules for agents (binding)', RULES],
  ]);
}

function pointerText({ present, handWritten }: TextInput): string {
  const skills = present.filter(isSkill).map((skill) => skill.name);
  const rules = handWritten
    ? `Also follow any ${handWritten} in or above the folder that you work in: people wrote those rules.\n`
    : '';
  return `${MARKER_LINE}\n# Repository Intelligence\n\n${POINTER_LINE}\n${rules}The skills in ${code(`${CONTEXT_FOLDER}/skills/`)} have more: ${skills.join(', ')}. Verify what they say against the code.\n`;
}

/** Returns the text of each file, by path. If they are too large together, each section keeps fewer of its facts. */
export function contextTexts(files: ContextFile[], input: TextInput, most = MAX_BULLETS): Map<string, string> {
  const textOf = (file: ContextFile): string => {
    if (file.name === 'entry') return entryText(input, most);
    return isSkill(file) ? skillText(file, input, most) : pointerText(input);
  };
  const bytes = Buffer.byteLength(input.present.map(textOf).join(''));
  return bytes < MAX_BYTES || most === 0
    ? new Map(files.map((file) => [file.path, textOf(file)]))
    : contextTexts(files, input, most - 1);
}
