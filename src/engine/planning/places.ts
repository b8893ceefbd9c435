export const HOME = '.ciagent';
export const CONFIG = `${HOME}/config.json`;
/** Where an early version of the original, and its relatives, keep the same documents. */
export const LOOK_ALIKES = ['.planning', '.ci'];
