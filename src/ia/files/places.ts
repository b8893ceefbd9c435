export const PUBLISHED = 'intelligence-artifacts';
export const DRAFTS = 'ia-drafts';
export const RESEARCH = 'research';
export const CONFIG = 'ia-config.yml';
export const INDEX_JSON = `${PUBLISHED}/index.json`;
export const INDEX_MARKDOWN = `${PUBLISHED}/index.md`;
export const EXPLORER = 'docs/index.html';
/** This optional file is in a group's folder. */
export const GROUP_SETTINGS = 'tend.yml';
