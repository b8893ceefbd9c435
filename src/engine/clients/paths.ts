export const SETTINGS_FILES = ['opencode.jsonc', 'opencode.json'];
/** A new settings file starts with this, because opencode rewrites a file that has no `$schema`. */
export const BLANK_SETTINGS = { $schema: 'https://opencode.ai/config.json' };

/** The files are listed in the order in which opencode merges them. */
export const CONFIG_FILES = ['', '.opencode/'].flatMap((folder) => [
  `${folder}opencode.json`,
  `${folder}opencode.jsonc`,
]);
export const AGENT_FOLDERS = ['.opencode/agent', '.opencode/agents'];
/** A mode is opencode's older form of a primary agent. */
export const MODE_FOLDERS = ['.opencode/mode', '.opencode/modes'];
export const TOOL_FOLDERS = ['.opencode/tool', '.opencode/tools'];
export const SKILL_FOLDERS = ['.opencode/skills', '.opencode/skill', '.claude/skills', '.agents/skills'];
