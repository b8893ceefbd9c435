import { basename, dirname } from 'node:path';
import type { NamedLog } from './open-log.ts';

const SESSION_ID = /^\d{4}-\d\d-\d\dT(\d\d)-(\d\d)-(\d\d)Z-.*AD\d+-(.*)\.md$/;
export const MAX_MERGED = 50;

const shortName = (path: string): string => basename(path).replace(SESSION_ID, '$4 $1:$2:$3');

/** Gives each log the shortest name that tells it from the others. A session is named by its device and its start. */
export function nameLogs(paths: string[]): NamedLog[] {
  const ways = [shortName, (path: string) => `${basename(dirname(path))}/${basename(path)}`];
  const nameOf = ways.find((way) => new Set(paths.map(way)).size === paths.length);
  return paths.map((path) => ({ path, name: nameOf?.(path) ?? path }));
}
