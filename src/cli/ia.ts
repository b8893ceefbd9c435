import { existsSync, realpathSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { z } from 'zod';
import { TendError } from '../base/errors.ts';
import { consoleReport, jsonReport, junitReport, markdownReport } from '../ia/bundles/reports.ts';
import { hasFailed, runSuite } from '../ia/bundles/suite.ts';
import { checkLibrary } from '../ia/checks/library.ts';
import { artifactsOf, type Library, loadGroup, loadLibrary } from '../ia/files/library.ts';
import { PUBLISHED } from '../ia/files/places.ts';
import { Reader } from '../ia/files/reader.ts';
import { bundleSchema } from '../ia/schemas/bundle.ts';
import { signatureSchema } from '../ia/schemas/signature.ts';
import { workflowSchema } from '../ia/schemas/workflow.ts';
import { reportFindings } from './findings.ts';
import { type Options, pathFrom, repoFrom } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

const SCHEMAS = new Map<string, z.ZodType>([
  ['fs', signatureSchema],
  ['raw', workflowSchema],
  ['tests', bundleSchema],
]);
const TEXT_REPORTS = { console: consoleReport, junit: junitReport, markdown: markdownReport };

/** The library, with a file or folder outside it added, and which of its files the path covers. */
async function libraryAt(
  options: Options,
  named: string | undefined,
): Promise<{ library: Library; covers(file: string): boolean }> {
  const { root } = await repoFrom(options);
  const library = loadLibrary(new Reader(root));
  if (named !== undefined && !existsSync(pathFrom(options, named)))
    throw new TendError('no such file or folder.', { place: { file: named } });
  const path = named === undefined ? '' : relative(root, realpathSync(pathFrom(options, named)));
  const covers = (file: string): boolean => path === '' || `${file}/`.startsWith(`${path}/`);
  if (path !== '' && !artifactsOf(library).some(({ file }) => covers(file))) {
    if (statSync(pathFrom(options, named)).isDirectory()) library.groups.push(loadGroup(library.reader, path));
    else library.loose.push(library.reader.artifact(path));
    if (!artifactsOf(library).some(({ file }) => covers(file)))
      throw new TendError('it holds no artifact.', { place: { file: path } });
  }
  return { library, covers };
}

export async function validate(options: Options, path?: string): Promise<ExitCode> {
  const { library, covers } = await libraryAt(options, path);
  if (artifactsOf(library).length === 0)
    say(`There are no artifacts: ${PUBLISHED}/ and ia-drafts/ are empty or missing.`);
  return reportFindings(
    checkLibrary(library).filter(({ file }) => covers(file)),
    options,
  );
}

export async function test(options: Options, path?: string): Promise<ExitCode> {
  const { library, covers } = await libraryAt(options, path);
  const bundles = artifactsOf(library).filter(
    ({ kind, file }) => kind === 'bundle' && (path === undefined ? file.startsWith(`${PUBLISHED}/`) : covers(file)),
  );
  if (path !== undefined && bundles.length === 0)
    throw new TendError('it is no test bundle, and holds none.', { place: { file: path } });
  const suites = bundles
    .map((bundle) => runSuite(library, bundle, { only: options.test, revalidatesFrom: options.revalidate }))
    .filter(({ results }) => results.length > 0);
  if (options.test !== undefined && suites.length === 0) throw new TendError(`there is no test named ${options.test}.`);
  if (options.json) printJson(jsonReport(suites));
  else print(TEXT_REPORTS[options.format ?? 'console'](suites));
  return suites.some(({ results }) => results.some(hasFailed)) ? 1 : 0;
}

export async function schema(_options: Options, kind?: string): Promise<ExitCode> {
  const asJson = (of: z.ZodType): object => z.toJSONSchema(of, { target: 'draft-7', io: 'input' });
  const chosen = SCHEMAS.get(kind?.toLowerCase() ?? '');
  if (kind !== undefined && !chosen)
    throw new TendError(`there is no schema "${kind}". There are ${[...SCHEMAS.keys()].join(', ')}.`);
  printJson(chosen ? asJson(chosen) : Object.fromEntries([...SCHEMAS].map(([name, of]) => [name, asJson(of)])));
  return 0;
}
