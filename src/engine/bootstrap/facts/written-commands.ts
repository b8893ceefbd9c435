import { join } from 'node:path';
import { statOf } from '../../../base/files.ts';
import { commandStatements } from '../claims/commands.ts';
import type { Evidence } from '../claims/evidence.ts';
import { strengthAfter, strengthOf, strengthOfPassage } from '../claims/hedges.ts';
import { sentencesOf } from '../claims/sentences.ts';
import { doubtAbout } from '../claims/verify.ts';
import { type Passage, passagesOf, shellLinesOf } from '../passages.ts';
import { splitCommands } from '../shell.ts';
import { type Classified, classify } from './command-kinds.ts';

/** The commands under these headings are about a side of the project, or are meant for its users. */
const SIDE_TOPIC =
  /\b(docs?|documentation|website|releas\w+|publish\w*|bench\w*|profil\w+|debug\w*|docker|windows|nix|examples?|fuzz\w*|extension|snapshots?)\b/i;
const FORBIDS = /\b(never|do not|don['’]t) (run|use)( these)?\W*$/i;
const CASE = /\b(unless|when|while|if|without|in|for|on|after|before|until|during)\b/i;
const MAX_COMMAND_LENGTH = 120;

export interface WrittenCommand extends Classified {
  command: string;
}

/** Returns the command on a line, if it does one kind of work at the root, and nothing in the repository contradicts it. */
export function wholeProjectCommand(evidence: Evidence, line: string, description = ''): WrittenCommand | undefined {
  const command = line.replace(/^\s*\$ |\s+#.*/g, '').trim();
  const [only, ...others] = splitCommands(command).commands;
  if (!only || others.length > 0 || command.length > MAX_COMMAND_LENGTH || /\s\s|[<>(`]|\s[—–-]\s/.test(command))
    return undefined;
  const classified = classify(only, description);
  if (!classified) return undefined;
  const isFalse = commandStatements(only).some((statement) =>
    doubtAbout(evidence, { ...statement, folder: '.', line: 1, column: 1 }, ['.']),
  );
  const mode = statOf(join(evidence.project.tree.root, only.program))?.mode ?? 0;
  const canRun = !only.program.includes('/') || (evidence.project.has('.', only.program) && (mode & 0o100) !== 0);
  return isFalse || !canRun ? undefined : { ...classified, command };
}

function linesIn(passage: Passage): { line: string; description: string }[] {
  if (passage.language === undefined)
    return sentencesOf(passage)
      .flatMap(({ mentions }) => mentions)
      .filter(({ before, after }) => strengthOf(before, after) !== 'none' && !/\b(in|from|inside)\b/.test(before))
      .flatMap(({ code, after }) =>
        code && / |^\.\//.test(code) ? { line: code, description: after.replace(/^\W+/, '') } : [],
      );
  const lines = shellLinesOf(passage);
  const firstElsewhere = lines.findIndex(
    ({ text }) =>
      /^\W*cd \S*\//.test(text) || (/^\W*cd /.test(text) && !lines.some((each) => each.text.includes('git clone'))),
  );
  return lines
    .slice(0, firstElsewhere < 0 ? undefined : firstElsewhere)
    .filter(({ comment }) => strengthAfter(comment) !== 'none')
    .map(({ text, comment }) => ({ line: text, description: comment }));
}

/** Returns the commands that a document gives for building, testing and checking the whole project. */
export function writtenCommands(evidence: Evidence, file: string): WrittenCommand[] {
  return passagesOf(evidence.project.text(file))
    .filter((passage) => !SIDE_TOPIC.test(passage.heading) && strengthOfPassage(passage) !== 'none')
    .flatMap(linesIn)
    .flatMap(({ line, description }) => wholeProjectCommand(evidence, line, description) ?? []);
}

/** Returns the commands that a document says never to run. One that is ruled out only for some case does not count. */
export function forbiddenCommands(evidence: Evidence, file: string): string[] {
  return passagesOf(evidence.project.text(file)).flatMap((passage) =>
    (passage.language === undefined ? sentencesOf(passage) : [])
      .flatMap(({ mentions }) => mentions)
      .filter(
        ({ before, after }) =>
          (FORBIDS.test(before) || (FORBIDS.test(passage.heading) && /^\W*$/.test(before))) && !CASE.test(after),
      )
      .flatMap(({ code }) => code ?? []),
  );
}
