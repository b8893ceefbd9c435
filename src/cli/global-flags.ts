import { resolve } from 'node:path';
import { host } from '../base/host.ts';

/** The flags that every command takes. */
export interface GlobalFlags {
  C?: string;
  json?: boolean;
  readOnly?: boolean;
}

/** Returns the folder that the command works in, from which its paths count. */
export const folderOf = ({ C = '.' }: GlobalFlags): string => resolve(host().cwd, C);
