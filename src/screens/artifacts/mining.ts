import { resolve } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { statOf, withHome } from '../../base/files.ts';
import { listed, plural, withCommas } from '../../base/text.ts';
import { rulesOf } from '../../ia/matching/loading.ts';
import { openLog } from '../../ia/matching/log-file.ts';
import { type MinedTemplate, type Mining, mineLog, sparkline } from '../../ia/mining/mine.ts';
import { TREND_LENGTH } from '../../ia/mining/miner.ts';
import { clearingTemplateOf, sourceFromTemplate } from '../../ia/mining/template-source.ts';
import { fit, type Line, span, type Tone } from '../../ui/text/line.ts';
import { draftFault } from './drafting.ts';
import { freshLibrary } from './editing.ts';
import type { ArtifactsStore } from './store.ts';

const TONES: Record<MinedTemplate['level'], Tone> = { error: 'bad', warning: 'warning', info: 'plain', debug: 'dim' };
const SHOWN_EXAMPLES = 5;
const COLUMNS = { Lines: 9, Level: 7, From: 4, Trend: TREND_LENGTH };
/** In a narrower list, templates that start alike need the room to be told apart. */
const MIN_WIDTH_FOR_TREND = 90;

export interface MinedLog extends Mining {
  path: string;
  name: string;
}

function inColumns(cells: Line, width: number): Line {
  const columns = Object.entries(COLUMNS);
  return cells.flatMap((cell, at) => {
    const [name, size] = columns[at] ?? [];
    if (name === 'Trend' && width < MIN_WIDTH_FOR_TREND) return [];
    return [...(size ? fit([cell], size) : [cell]), span(' ')];
  });
}

export const templateHeader = (width: number): Line =>
  inColumns(
    [...Object.keys(COLUMNS), 'Template'].map((head) => span(head, 'dim')),
    width,
  );

export const templateLine = ({ count, level, devices, trend, coveredBy, text }: MinedTemplate, width: number): Line =>
  inColumns(
    [
      span(withCommas(count)),
      span(level, TONES[level]),
      span(devices.length > 0 ? String(devices.length) : '-'),
      span(sparkline(trend), 'accent'),
      coveredBy ? span(`✓ ${text}`, 'dim') : span(text),
    ],
    width,
  );

export function templateText({ text, count, devices, coveredBy, shapes }: MinedTemplate): Line {
  return [
    span(`${text}\n`, 'strong'),
    span(`${plural(count, 'line')}${devices.length > 0 ? ` from ${listed(devices, 8)}` : ''}. `),
    coveredBy ? span(`${coveredBy} covers them.\n`, 'good') : span('No signature covers them.\n'),
    ...shapes.slice(0, SHOWN_EXAMPLES).map(({ example }) => span(`${example}\n`, 'dim')),
  ];
}

export async function mine(store: ArtifactsStore): Promise<void> {
  const { workbench } = store;
  const log = await workbench.fill({
    title: 'Mine a log',
    text: 'Its lines are grouped into templates. Those that no signature covers come first.',
    fields: [{ label: 'File', value: store.mined?.name, isSuggestion: true }],
    read([name = '']) {
      const path = resolve(workbench.disk.snapshot.repo.root, withHome(name));
      if (statOf(path)?.isFile()) return { path, name };
      throw new TendError("there is no such file. A path counts from the repository's root.");
    },
  });
  if (!log) return;
  const { rules } = rulesOf((await freshLibrary(store)).groups.filter(({ isDraft }) => !isDraft));
  store.showMined({ ...log, ...(await mineLog(openLog(log.path, log.name), log.name, rules, new Date())) });
}

export async function draftFromTemplate(store: ArtifactsStore): Promise<void> {
  const { workbench, mined, templates } = store;
  const template = templates.selected;
  if (!mined || !template) return;
  const likeliest = clearingTemplateOf(template, mined);
  const choice = likeliest
    ? await workbench.choose({
        title: 'Does this line say that the fault has cleared?',
        text: [span(likeliest.example)],
        choices: ['Cancel', 'Yes, it is the clear event', 'No'],
        isHarmless: true,
      })
    : 2;
  if (choice === 0) return;
  const log = { chunks: openLog(mined.path, mined.name), name: mined.name };
  const source = await sourceFromTemplate(log, mined, template, choice === 1 ? likeliest : undefined);
  const folder = await draftFault(workbench, source, ['New fault · 1 of 2', 'New fault · 2 of 2']);
  if (!folder) return;
  store.select(folder);
  store.show(({ kind }) => kind === 'workflow');
  workbench.notify('Drafted. Press `e` to edit, `t` to test and `p` to publish.', 'good');
}
