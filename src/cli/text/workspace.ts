import { contextOfFault, fileIncident, showStatus, undoLatest } from '../../workspace/operations/index.ts';
import { print } from '../output.ts';
import { linesOf, sayDone, textFor } from './shared.ts';

export const TEXT = [
  textFor(showStatus, ({ result: { items }, summary }) => {
    const rows = items.map(
      ({ urgency, system, title, command }) => `${urgency.padEnd(6)}  ${system.padEnd(11)}  ${title}  (${command})`,
    );
    print(rows.length > 0 ? rows : [summary]);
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
