/** A card holds what the explorer page shows about one artifact. */
export interface Card {
  id: string;
  name: string;
  type: string;
  group: string;
  alert: string;
  version: string;
  description: string;
  file: string;
  /** The URL is empty if the repository has no web address. */
  url: string;
  questions: number;
  /** This is the content of the file. A fault has none of its own. */
  text?: string;
  /** The fields from here on describe the whole group, so that a filter also finds its workflow and its guide. */
  severity: string;
  component: string;
  platforms: string[];
  /** These are other signatures' product ids that one of this one's matches as a pattern. */
  covers?: string[];
  tags: string[];
  mnemonics: string[];
  samples: string[];
  /** Each pattern is given as written and as JavaScript `source`, which is missing if it cannot be translated. */
  patterns: { written: string; source?: string }[];
}

export const ALERT_TYPE = 'Alert Definition';
