import type { Finding } from '../base/findings.ts';
import type { Destination } from '../base/inbox-item.ts';
import { countOpen } from '../engine/conflicts/conflict.ts';
import type { Screen } from './screen.ts';
import type { DiskWatcher } from './shell/disk/disk-watcher.ts';

/** An entry holds what is needed of a screen before its code is loaded. */
export interface ScreenEntry {
  /** In lower case, this is also the screen's name in a command and in the personal settings. */
  title: string;
  shortTitle?: string;
  purpose: string;
  /** These are the destinations of inbox items that the screen shows. */
  shows?: Destination['to'][];
  /** Returns how many things on the screen need a person. */
  count?(disk: DiskWatcher, settingsFindings: Finding[]): number | undefined;
  isUrgent?(disk: DiskWatcher): boolean;
  load(): Promise<{ screen: Screen }>;
}

/** Lists the screens in the order of their tabs. A screen's key is its position, so add new ones at the end. */
export const SCREENS: ScreenEntry[] = [
  {
    title: 'Inbox',
    purpose: 'everything that needs a person',
    count: ({ inbox }, settingsFindings) => (inbox?.length ?? 0) + Math.min(1, settingsFindings.length),
    load: () => import('./inbox/screen.tsx'),
  },
  {
    title: 'Review',
    purpose: 'resolve a merge side by side',
    shows: ['review', 'conflicts'],
    count: ({ snapshot }) => snapshot.reviews.length + countOpen(snapshot.conflicts),
    load: () => import('./review/screen.tsx'),
  },
  {
    title: 'Annotations',
    shortTitle: 'Annot',
    purpose: 'what agents wrote on each module',
    shows: ['queue', 'orphans'],
    count: ({ code }) => code.doubtfulCount,
    load: () => import('./annotations/screen.tsx'),
  },
  {
    title: 'Context',
    purpose: 'what agents are told, and may do',
    shows: ['context'],
    count: ({ context }) => context.snapshot?.items.length,
    load: () => import('./context/screen.tsx'),
  },
  {
    title: 'Artifacts',
    shortTitle: 'IA',
    purpose: 'signatures, workflows and guides',
    shows: ['artifacts'],
    count: ({ artifacts }) => artifacts.summary?.needingWork,
    load: () => import('./artifacts/screen.tsx'),
  },
  {
    title: 'KB',
    purpose: 'runbooks, incidents and rules',
    shows: ['kb'],
    count: ({ kb }) => kb.summary?.needingWork,
    load: () => import('./kb/screen.tsx'),
  },
  {
    title: 'Faults',
    purpose: 'live repairs and their approvals',
    shows: ['faults', 'log'],
    count: ({ faults }) => faults.snapshot?.needingPerson,
    isUrgent: ({ faults }) => Boolean(faults.snapshot?.requests.size),
    load: () => import('./faults/screen.tsx'),
  },
  {
    title: 'Plan',
    purpose: 'the roadmap and its decisions',
    shows: ['plan'],
    count: ({ plan }) => plan.summary?.needingWork,
    load: () => import('./plan/screen.tsx'),
  },
  {
    title: 'Factory',
    purpose: 'issues, specs and pull requests',
    shows: ['factory'],
    count: ({ factory }) => factory.snapshot?.waiting,
    load: () => import('./factory/screen.tsx'),
  },
];

export const nameOf = ({ title }: ScreenEntry): string => title.toLowerCase();

export const SCREEN_NAMES = SCREENS.map(nameOf);

/** The tenth screen gets `0`, which follows `9` on a keyboard. */
export const keyOf = (entry: ScreenEntry): string => String((SCREENS.indexOf(entry) + 1) % 10);

export const entryNamed = (name: string): ScreenEntry | undefined => SCREENS.find((entry) => nameOf(entry) === name);
