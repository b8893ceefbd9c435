/** What the page knows of one artifact. */
export interface Card {
  id: string;
  name: string;
  type: string;
  group: string;
  alert: string;
  version: string;
  description: string;
  file: string;
  /** Empty if the repository has no web address. */
  url: string;
  questions: number;
  /** These are the group's, so that a filter also finds its workflow and its guide. */
  severity: string;
  component: string;
  platforms: string[];
  tags: string[];
  mnemonics: string[];
  samples: string[];
  /** As written, and as JavaScript reads them. No `source` if it has no translation. */
  patterns: { written: string; source?: string }[];
}

export const ALERT_TYPE = 'Alert Definition';
