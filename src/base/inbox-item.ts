/**
 * An item is `high` if work has stopped until someone acts, `normal` if it waits for a person, and `low` if it is only
 * worth knowing.
 */
export type Urgency = 'high' | 'normal' | 'low';

/** The screen that the workbench shows when someone opens an item. */
export type Destination =
  | { to: 'review' | 'conflicts' | 'queue' | 'orphans' | 'setup' | 'recovery' }
  | { to: 'file'; file: string; line?: number }
  | { to: 'faults' | 'context'; place?: string }
  | { to: 'artifacts'; place?: string; step?: string }
  | { to: 'kb'; place?: string; page?: string }
  | { to: 'plan'; place?: string; view: 'requirements' | 'timeline' | 'checks' }
  | { to: 'factory'; issue?: number }
  | { to: 'log'; paths: string[] };

export interface InboxItem {
  system: string;
  title: string;
  urgency: Urgency;
  command: string;
  details: string[];
  destination: Destination;
}

/** An item's details name at most this many things. */
export const MAX_DETAILS = 200;
