import { isExpected, refusal } from '../base/errors.ts';
import { repoAround } from '../base/git/repo.ts';
import { checkContext } from '../engine/bootstrap/check.ts';
import { manifestProblems } from '../engine/bootstrap/facts/facts.ts';
import { signalsText } from '../engine/bootstrap/fingerprints.ts';
import { ENTRY } from '../engine/bootstrap/layer.ts';
import { fileNamed, planBootstrap, planConfirm, planFreeze, planPointer } from '../engine/bootstrap/operations.ts';
import { type ContextStatus, readStatus, remarksOn } from '../engine/bootstrap/status.ts';
import { carryOut, changeReport, runPlan, type Target } from './changes.ts';
import { rootFrom } from './context-status.ts';
import { reportFindings } from './findings.ts';
import { withModel } from './model-help.ts';
import { type Options, pathInRepo, requireWritable } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

/** There is an undo only where the root is the top of a repository. */
async function layerFrom(options: Options): Promise<{ target: Target; status: ContextStatus }> {
  const root = await rootFrom(options);
  const [repo, status] = await Promise.all([repoAround(root), readStatus(root)]);
  return { target: repo?.root === root ? repo : { root }, status };
}

async function write(options: Options, forces: boolean): Promise<ExitCode> {
  requireWritable(options);
  const { target, status } = await layerFrom(options);
  const carry = async (): ReturnType<typeof planBootstrap> => {
    const plan = await planBootstrap(status, forces, new Date());
    await carryOut(target, plan.set, options);
    return plan;
  };
  // The original exits 1 if it cannot write.
  const {
    set,
    result,
    warnings = [],
  } = await carry().catch((error: unknown) => {
    throw isExpected(error) ? refusal(error.message) : error;
  });
  const { created, updated, skipped_fresh: skipped, manual_preserved: manual } = result;
  if (options.json) printJson({ before: status.verdict, ...result, warnings, ...changeReport(set, options) });
  else if (!options.dryRun)
    print([
      `==> Repository Intelligence bootstrap (root: ${target.root})`,
      `==> Signals: ${signalsText(status.signals)}`,
      `==> State before: ${status.verdict}`,
      `==> created=${created} updated=${updated} skipped-fresh=${skipped} manual-preserved=${manual}`,
      ...(manual > 0 ? [`==> NOTE: ${manual} file(s) hold hand-written text, and were kept.`] : []),
      `==> Next: read ${ENTRY}, fill in what was not detected, and commit.`,
    ]);
  const remarks = options.dryRun ? [] : (await readStatus(target.root)).files.flatMap(remarksOn);
  for (const message of [...warnings, ...remarks.map(({ file, text }) => `${file} ${text}.`)]) say(message);
  return 0;
}

export const bootstrap = (options: Options): Promise<ExitCode> => write(options, Boolean(options.force));
export const refresh = (options: Options): Promise<ExitCode> => write(options, true);

export async function check(options: Options): Promise<ExitCode> {
  const status = await readStatus(await rootFrom(options));
  return reportFindings([...(await checkContext(status)), ...manifestProblems(status.tree)], options);
}

async function onFile(options: Options, typed: string, plan: typeof planFreeze): Promise<ExitCode> {
  const { target, status } = await layerFrom(options);
  return runPlan(target, plan(status, fileNamed(status, pathInRepo(options, target.root, typed), typed)), options);
}

export const freeze = (options: Options, typed: string): Promise<ExitCode> => onFile(options, typed, planFreeze);
export const confirm = (options: Options, typed: string): Promise<ExitCode> => onFile(options, typed, planConfirm);

export async function link(options: Options): Promise<ExitCode> {
  const { target, status } = await layerFrom(options);
  return runPlan(target, planPointer(status), options);
}

export async function enrich(options: Options, typed: string): Promise<ExitCode> {
  const { target, status } = await layerFrom(options);
  const { enrichTask } = await import('../engine/agents/help/context-task.ts');
  return withModel(
    target,
    enrichTask(target.root, fileNamed(status, pathInRepo(options, target.root, typed), typed)),
    options,
  );
}
