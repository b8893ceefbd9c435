import { basename } from 'node:path';
import { ENTRY } from '../../engine/bootstrap/context-files.ts';
import { gatherFacts } from '../../engine/bootstrap/facts/facts.ts';
import { readTree, textAt } from '../../engine/bootstrap/tree.ts';

/** These labels of the context's main commands are in the order in which the commands should run. */
const LABELS = ['Install', 'Build', 'Check types', 'Lint', 'Run the checks', 'Test'];

function commandsIn(text: string): string[] {
  const commands = LABELS.flatMap((label) =>
    [...text.matchAll(new RegExp(`^- ${label}: \`([^\`]+)\``, 'gm'))].map(([, command = '']) => command),
  );
  // A command that rewrites files would pass on code that the commit does not hold.
  return commands.filter((command) => !/\bfix\b|--write/.test(command));
}

/** Proposes commands for `factory.verify`: those of the context's entry file, or else those that a bootstrap would put there. */
export async function proposeVerifyCommands(root: string): Promise<string[]> {
  const written = commandsIn(textAt(root, ENTRY) ?? '');
  if (written.length > 0) return written;
  const { facts } = await gatherFacts(await readTree(root), basename(root));
  return commandsIn(facts.commands.map(({ text }) => `- ${text}`).join('\n'));
}
