export const URL_VARIABLE = 'TEND_FORGE_URL';
export const PERSON_TOKEN = 'TEND_FORGE_TOKEN';
export const BOT_TOKEN = 'TEND_BOT_TOKEN';
/** The generated Dockerfile sets this variable. */
export const IN_CONTAINER = 'TEND_IN_CONTAINER';

/** These paths are relative to tend's state folder. */
export const STATE = 'factory';
export const SAMPLE = `${STATE}/sample.json`;

export const branchOf = (issue: number): string => `agent/issue-${issue}`;

export const REPO_FLAG = {
  usage: '--repo <owner/name>',
  description: "the forge's repository; by default, that of the origin",
};
