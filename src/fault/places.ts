/** From the repository's root. */
export const LOGS = 'logs/troubleshooting';
/** Under our state folder. */
export const STATE = 'faults';
/** In a capture, the line after which the output starts. */
export const RAW_OUTPUT = '--- raw output ---';

export const logFileOf = (id: string): string => `${LOGS}/${id}.md`;
export const bundleFolderOf = (id: string): string => `${LOGS}/${id}-bundle`;
