import { orUndefined } from '../../base/errors.ts';
import { type Finding, fileFinding, sortFindings } from '../../base/findings.ts';
import { renameFor } from './claims/fixes.ts';
import { acceptedLines } from './claims/read.ts';
import { brokenSymlinks } from './claims/symlinks.ts';
import { type FalseClaim, falseClaims } from './claims/verify.ts';
import { META, POINTER } from './context-files.ts';
import { hiddenInstructions } from './hidden-files.ts';
import { type ClientFiles, filesOfClients } from './instructions/clients.ts';
import { distinctFiles, type InstructionFile, readInstructions } from './instructions/files.ts';
import { loadingProblems } from './instructions/loading.ts';
import { uncheckedParts } from './instructions/unchecked.ts';
import { ProjectFiles } from './project-files.ts';
import { type ContextStatus, isContextBootstrapped, remarksOn } from './status.ts';

const NOTE_RULES = ['no-pointer', 'leftover-context', 'empty-context'];
/** These rules are errors in the seven files of the context. All other findings about claims are warnings. */
const ERROR_RULES = ['missing-path', 'missing-script', 'missing-target'];
/** The skills that `tend agents install` writes name files that their user has yet to create. */
const INSTALLED = /<!-- Written by tend agents install /;

export interface ContextCheck {
  files: InstructionFile[];
  clients: ClientFiles[];
  /** These findings are about what the instruction files say, and about how the clients load them. */
  instructionFindings: Finding[];
  /** These are all findings, including those about the state of the context. */
  findings: Finding[];
  /** These false claims name a path that git moved, in a hand-written file. */
  fixable: FalseClaim[];
}

const isProse = ({ path }: InstructionFile): boolean => /\.(md[cx]?|cursorrules|txt)$/i.test(path);

function hiddenByPointer({ tree, files }: ContextStatus): Finding[] {
  const isPointerOurs = files.some(({ path, state }) => path === POINTER && state === 'generated');
  const hidden = isPointerOurs ? orUndefined(() => hiddenInstructions(tree)) : undefined;
  const message = `it hides ${hidden} from opencode. \`tend context bootstrap\` lists that file in opencode's settings.`;
  return hidden ? [fileFinding('warning', 'hidden-instructions', POINTER, message)] : [];
}

function stateFindings(status: ContextStatus): Finding[] {
  if (!isContextBootstrapped(status)) return [];
  const remarks = status.files.flatMap(remarksOn).map(({ rule, file, line = 1, text }) => ({
    ...fileFinding(NOTE_RULES.includes(rule) ? 'note' : 'warning', rule, file, `it ${text}.`),
    line,
  }));
  const change = status.changes.find(({ isHarmless }) => !isHarmless);
  const advice = 'Run `tend context refresh` to update the context.';
  const stale = change ? [fileFinding('warning', 'stale-context', META, `${change.text}. ${advice}`)] : [];
  return [...remarks, ...stale, ...hiddenByPointer(status)];
}

/** Checks every instruction file against the repository, and the context against what it was generated from. */
export async function checkContext(
  status: ContextStatus,
  project = new ProjectFiles(status.tree),
): Promise<ContextCheck> {
  const instructions = readInstructions(project);
  const clients = filesOfClients(instructions);
  const files = distinctFiles(instructions);
  const contextFile = ({ path }: InstructionFile): ContextStatus['files'][number] | undefined =>
    status.files.find((file) => file.path === path);
  const isGenerated = (file: InstructionFile): boolean => contextFile(file)?.state === 'generated';
  const claims = await falseClaims(project, {
    files: files.filter((file) => isProse(file) && !contextFile(file)?.isScaffold && !INSTALLED.test(file.text)),
    generated: files.filter(isGenerated).map(({ path }) => path),
    knownFiles: Object.keys(status.record.inputs?.files ?? {}),
  });
  const claimFindings = claims.map(
    ({ file, claim: { line, column }, rule, message }): Finding => ({
      severity: contextFile(file) && ERROR_RULES.includes(rule) ? 'error' : 'warning',
      rule,
      file: file.realPath,
      line,
      column,
      message: isGenerated(file) ? `${message} \`tend context refresh\` rewrites this file.` : message,
    }),
  );
  const isOpen = ({ file, line }: Finding): boolean => {
    const accepted = acceptedLines(instructions.files.get(file)?.text ?? '');
    // A comment above the first line has pushed that line down.
    return !accepted.has(line) && !(line === 1 && accepted.has(2));
  };
  const instructionFindings = sortFindings([
    ...claimFindings,
    ...(await brokenSymlinks(project.tree, instructions.unread)),
    ...[...loadingProblems(instructions, clients), ...files.filter(isProse).flatMap(uncheckedParts)].filter(isOpen),
  ]);
  return {
    files,
    clients,
    instructionFindings,
    findings: sortFindings([...instructionFindings, ...stateFindings(status)]),
    fixable: claims.filter((claim) => !isGenerated(claim.file) && renameFor(claim)),
  };
}
