import { sameWord } from '../../base/text.ts';
import type { Factory } from '../connection.ts';
import type { Forge } from '../forge/client.ts';

export type NewLabel = Parameters<Forge['createLabel']>[0];

/** Returns the labels that do not exist yet. The forge would not refuse a second label of the same name. */
export async function missingLabels({ forge, settings: { labels } }: Factory): Promise<NewLabel[]> {
  const present = await forge.labels();
  return [
    { name: labels.plan, color: '#1d76db', description: 'The agent discusses a spec here' },
    { name: labels.build, color: '#0e8a16', description: 'The agent builds the current spec' },
  ].filter(({ name }) => !present.some((label) => sameWord(label.name, name)));
}
