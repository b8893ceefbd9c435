import { CONTEXT_FILES } from '../context-files.ts';

/** Clients load the pages in these folders even if git ignores them. */
export const ALWAYS_READ_FOLDERS = [
  '.agents/skills',
  '.claude/skills',
  '.claude/rules',
  '.cursor/rules',
  '.opencode/skills',
];

/** Clients load these files even if git ignores them. */
export const ALWAYS_READ_FILES = [
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.override.md',
  'GEMINI.md',
  ...CONTEXT_FILES.map(({ path }) => path),
];

/** A repository that has any of these has instructions. Not all of `.claude/` counts, since it can hold whole work trees. */
export const INSTRUCTION_PLACES = [
  ...ALWAYS_READ_FILES,
  ...ALWAYS_READ_FOLDERS,
  '.claude/agents',
  '.claude/commands',
  '.cursor/commands',
  '.cursorrules',
  '.github/copilot-instructions.md',
  '.github/instructions',
];
