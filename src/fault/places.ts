/** The folder of session logs, relative to the repository's root. */
export const LOGS = 'logs/troubleshooting';
/** The folder of session state, relative to tend's state folder. */
export const STATE = 'faults';
/** In a capture file, the device's output starts after this line. */
export const RAW_OUTPUT = '--- raw output ---';

export const logFileOf = (id: string): string => `${LOGS}/${id}.md`;
export const bundleFolderOf = (id: string): string => `${LOGS}/${id}-bundle`;
