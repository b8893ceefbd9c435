import { statusLine } from '../../engine/bootstrap/meta.ts';
import { type ContextStatus, reasonsOf } from '../../engine/bootstrap/status.ts';
import { print, say } from '../output.ts';

const SHOWN_REASONS = 20;

/** Prints the original script's status line to stdout, and the reasons for it to stderr. */
export function printContextStatus(status: ContextStatus): void {
  const reasons = reasonsOf(status);
  print([statusLine(status.verdict, status.tree.root)]);
  for (const reason of reasons.slice(0, SHOWN_REASONS)) say(`- ${reason}`);
  if (reasons.length > SHOWN_REASONS) say(`- and ${reasons.length - SHOWN_REASONS} more, which --json lists`);
}
