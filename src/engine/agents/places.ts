export const SETTINGS_FILES = ['opencode.jsonc', 'opencode.json'];
/** opencode rewrites a file that lacks this. */
export const BLANK_SETTINGS = { $schema: 'https://opencode.ai/config.json' };

/** In the order in which opencode merges them. */
export const CONFIG_FILES = ['', '.opencode/'].flatMap((folder) => [
  `${folder}opencode.json`,
  `${folder}opencode.jsonc`,
]);
export const AGENT_FOLDERS = ['.opencode/agent', '.opencode/agents'];
export const SKILL_FOLDERS = ['.opencode/skills', '.opencode/skill', '.claude/skills', '.agents/skills'];
