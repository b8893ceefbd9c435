export const HOME = '.ciagent';
export const CONFIG = `${HOME}/config.json`;
/** An early version of CIAgent, and related tools, keep the same documents in these folders. */
export const LOOK_ALIKES = ['.planning', '.ci'];
