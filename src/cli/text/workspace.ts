import { plural } from '../../base/text.ts';
import { explain } from '../../engine/conflicts/explain.ts';
import { describePair } from '../../workspace/forecast.ts';
import {
  contextOfFault,
  fileIncident,
  forecastMerges,
  listConflicts,
  showStatus,
  undoLatest,
} from '../../workspace/operations/index.ts';
import { print, say } from '../output.ts';
import { linesOf, sayDone, textFor } from './shared.ts';

export const TEXT = [
  textFor(showStatus, ({ result: { items }, summary }) => {
    const rows = items.map(
      ({ urgency, system, title, command }) => `${urgency.padEnd(6)}  ${system.padEnd(11)}  ${title}  (${command})`,
    );
    print(rows.length > 0 ? rows : [summary]);
  }),

  textFor(listConflicts, ({ result: { files, store }, summary }) => {
    const row = (kind: string, path: string, remark: string): string => `${kind.padEnd(15)}  ${path}  (${remark})`;
    print(files.map(({ kind, path, label, error }) => row(kind, path, error ?? label)));
    if (store) print([row('annotations', store.path, plural(store.reviews, 'review'))]);
    say(summary);
  }),

  textFor(forecastMerges, ({ pairs, summary }) => {
    for (const pair of pairs) {
      const { merge, conflicts, reviews } = pair;
      print([
        `${merge.ours.name} and ${merge.theirs.name}: ${describePair(pair)}`,
        ...conflicts.map((conflict) => `  ${conflict.path}  (${explain(conflict, merge).label})`),
        ...reviews.map(({ nodeId, field }) => `  ${nodeId}  ${field}`),
      ]);
    }
    say(summary);
  }),

  textFor(undoLatest, (outcome, { isDryRun }) => {
    print((outcome.undoable ?? []).map(({ time, title }) => `${time}  ${title}`));
    sayDone(outcome, isDryRun);
  }),

  textFor(contextOfFault, ({ yaml }) => print(linesOf(yaml))),

  textFor(fileIncident, (outcome, { isDryRun }) => {
    sayDone(outcome, isDryRun);
    if (!isDryRun) print([outcome.result.file]);
  }),
];
