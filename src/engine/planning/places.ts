export const PLANNING_FOLDER = '.ciagent';
export const CONFIG = `${PLANNING_FOLDER}/config.json`;
/** An early version of CIAgent, and related tools, keep the same documents in these folders. */
export const FOREIGN_FOLDERS = ['.planning', '.ci'];
