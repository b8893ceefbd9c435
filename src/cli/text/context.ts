import { plural } from '../../base/text.ts';
import { ENTRY } from '../../engine/bootstrap/context-files.ts';
import { signalsText } from '../../engine/bootstrap/fingerprints.ts';
import { loadingLines, loadingSummary } from '../../engine/bootstrap/instructions/table.ts';
import {
  type Bootstrapped,
  bootstrapContext,
  checkClaims,
  refreshContext,
  showClientFiles,
  showContextStatus,
} from '../../engine/bootstrap/operations.ts';
import { print, say } from '../output.ts';
import { printContextStatus } from './context-status.ts';
import { printFindings, textFor } from './shared.ts';

/** Prints the same lines as the original script, because agents may look for them. */
function printBootstrap({ result, status, remarks }: Bootstrapped, { isDryRun }: { isDryRun: boolean }): void {
  if (isDryRun) return;
  const { created, updated, skipped_fresh: skipped, manual_preserved: manual } = result;
  print([
    `==> Repository Intelligence bootstrap (root: ${status.tree.root})`,
    `==> Signals: ${signalsText(status.signals)}`,
    `==> State before: ${status.verdict}`,
    `==> created=${created} updated=${updated} skipped-fresh=${skipped} manual-preserved=${manual}`,
    ...(manual > 0 ? [`==> NOTE: ${manual} file(s) hold hand-written text, and were kept.`] : []),
    `==> Next: read ${ENTRY}, fill in what was not detected, and commit.`,
  ]);
  for (const remark of remarks) say(remark);
}

export const TEXT = [
  textFor(showContextStatus, ({ status }) => printContextStatus(status)),
  textFor(checkClaims, ({ result, fixableCount, fileCount, lacksHistory }) => {
    printFindings(result.findings);
    if (lacksHistory) say('Without the whole git history, fewer stale paths are found, and none that git moved.');
    if (fileCount === 0) say('There is no instruction file, such as AGENTS.md, to check.');
    if (fixableCount > 0) say(`\`tend context check --fix\` corrects ${plural(fixableCount, 'path')} that git moved.`);
  }),
  textFor(showClientFiles, ({ result }) =>
    print(
      result.clients.flatMap((client) => [loadingSummary(client), ...loadingLines(client).map((row) => `  ${row}`)]),
    ),
  ),
  textFor(bootstrapContext, printBootstrap),
  textFor(refreshContext, printBootstrap),
];
