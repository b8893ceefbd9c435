import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { formatFinding } from '../../base/findings.ts';
import { type Context, pathInRepo } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText } from '../../base/operations/fields.ts';
import { defineOperation, foundProblems } from '../../base/operations/operation.ts';
import { plural } from '../../base/text.ts';
import { type Mutation, mutate as mutateGroup, mutationReport } from '../bundles/mutation.ts';
import { jsonReport } from '../bundles/reports.ts';
import { hasFailed, runSuites } from '../bundles/suite.ts';
import { groupNamed, scopeOf } from '../catalog/scope.ts';
import { statusOf, summariesOf, summaryOf } from '../catalog/status.ts';
import { exampleFindings } from '../checks/examples.ts';
import { checkLibrary } from '../checks/library.ts';
import { artifactsOf, type Library, memberOf } from '../files/library.ts';
import { DRAFTS, PUBLISHED } from '../files/places.ts';
import { libraryOf } from './shared.ts';

const scopeField = field(optionalText, "a group's id or name, or a path", { argument: 'scope' });

const emptyWarnings = (library: Library): string[] =>
  artifactsOf(library).length === 0
    ? [`There are no artifacts in ${PUBLISHED}/ or ${DRAFTS}/. Run \`tend ia new\` to draft one.`]
    : [];

const scopeIn = (context: Context, library: Library, path: string): ReturnType<typeof scopeOf> =>
  scopeOf(library, pathInRepo(context, library.reader.root, path), path);

export const listGroups = defineOperation({
  command: 'ia list',
  tool: {
    name: 'ia_list',
    description: 'Lists the published groups and the drafts, with their files, tests, coverage and counts of findings.',
  },
  summary: 'List the published groups and the drafts',
  example: 'tend ia list --json',
  input: z.object({}),
  async run(context) {
    const library = await libraryOf(context);
    const groups = summariesOf(library);
    const others = artifactsOf(library).flatMap(({ kind, id = null, name = null, file }) =>
      kind === 'CL' || kind === 'PARSE' || kind === 'HCR' ? { id, name, file } : [],
    );
    return { result: { groups, others }, summary: plural(groups.length, 'group'), warnings: emptyWarnings(library) };
  },
});

export const showGroup = defineOperation({
  command: 'ia show',
  summary: "Print a group's signature, workflow, tests and findings",
  example: 'tend ia show AD000101',
  input: z.object({
    id: z.string().describe('an id, a name or a folder'),
    draft: field(optionalSwitch, 'show its revision, if it has one', { flag: 'drafts' }),
  }),
  positional: ['id'],
  async run(context, { id, draft }) {
    const library = await libraryOf(context);
    const status = statusOf(library, groupNamed(library, id, draft ? 'draft' : 'published'));
    const signature = memberOf(status.group, 'FS')?.signature ?? null;
    const workflow = memberOf(status.group, 'RAW')?.workflow ?? null;
    return {
      result: { ...summaryOf(status), signature, workflow, findings: status.findings },
      summary: `${status.id} ${status.name}, ${status.state}`,
      status,
    };
  },
  tool: {
    name: 'ia_show',
    description: 'Returns one group: the text of its signature, workflow, guide and tests, and its findings.',
    // A model edits the files, so it gets their texts in place of what was parsed from them.
    result: ({ status }) => ({
      ...summaryOf(status),
      texts: Object.fromEntries(status.group.artifacts.map(({ file, text }) => [file, text])),
      findings: status.findings,
    }),
  },
});

export const validateArtifacts = defineOperation({
  command: 'ia validate',
  tool: {
    name: 'ia_validate',
    description: 'Checks artifacts and the links between them. Each finding has a file, a line and a column.',
  },
  summary: 'Check artifacts, and the links between them',
  example: 'tend ia validate ia-drafts',
  input: z.object({ path: scopeField }),
  positional: ['path'],
  hasFindings: true,
  async run(context, { path }) {
    const library = await libraryOf(context);
    const covers = path === undefined ? undefined : scopeIn(context, library, path);
    const findings = checkLibrary(library).filter(({ file }) => !covers || covers(file));
    return { ...foundProblems(findings), warnings: emptyWarnings(library) };
  },
});

export const runTests = defineOperation({
  command: 'ia test',
  summary: 'Run test bundles, by default the published ones, with no device',
  example: 'tend ia test --format junit > report.xml',
  input: z.object({
    path: scopeField,
    test: field(optionalText, 'run only the test of this name', { value: 'name' }),
    format: field(z.enum(['console', 'junit', 'markdown']).optional(), 'the format of the report', { only: 'command' }),
    mutate: field(optionalSwitch, 'change one thing at a time, and list the changes that no test notices', {
      only: 'command',
      conflictsWith: ['test', 'format', 'revalidate'],
    }),
    revalidate: field(z.enum(['first-step', 'same-step']).optional(), 'the step at which revalidate starts again', {
      value: 'from',
    }),
  }),
  positional: ['path'],
  async run(context, { path, test, revalidate, mutate }) {
    const library = await libraryOf(context);
    const scope = path === undefined ? undefined : scopeIn(context, library, path);
    const suites = runSuites(library, scope, { only: test, revalidatesFrom: revalidate });
    const results = suites.flatMap((suite) => suite.results);
    const failed = results.filter(hasFailed).length;
    const groups = library.groups.filter(({ artifacts }) =>
      artifacts.some(({ file }) => suites.some((suite) => suite.file === file)),
    );
    const examples = test === undefined ? groups.flatMap((group) => exampleFindings(group)) : [];
    const mutations: Mutation[] = [];
    if (mutate && failed + examples.length === 0)
      for (const group of groups) mutations.push(await mutateGroup(library, group));
    const survivors = mutations.flatMap((mutation) => mutation.survivors);
    return {
      result: mutations.length > 0 ? mutationReport(mutations) : jsonReport(suites),
      summary: `${plural(results.length, 'test')}, ${failed} failed`,
      warnings: [
        ...examples.map(formatFinding),
        ...(mutate && failed + examples.length > 0 ? ['Nothing was mutated, since the tests must pass first.'] : []),
      ],
      needsPerson: failed + examples.length + survivors.length > 0,
      suites,
      mutations,
    };
  },
  tool: {
    name: 'ia_test',
    description:
      'Runs test bundles, by default the published ones, with no device. Also names the branches that no passing test takes.',
    result: ({ result, suites }) => ({
      report: result,
      uncovered: Object.fromEntries(
        suites.map(({ file, coverage }) => [file, coverage?.uncovered.map(({ label }) => label)]),
      ),
    }),
  },
});

export const printSchema = defineOperation({
  command: 'ia schema',
  summary: 'Print the JSON Schema of fs, raw, tests or tend, for an editor',
  example: 'tend ia schema raw > raw.schema.json',
  input: z.object({ kind: optionalText.describe('fs, raw, tests, or tend for tend.yml; all of them by default') }),
  positional: ['kind'],
  async run(_context, { kind }) {
    const schemas = (await import('../schemas/json-schemas.ts')).jsonSchemas();
    const chosen = schemas.get(kind?.toLowerCase() ?? '');
    if (kind !== undefined && !chosen)
      throw new TendError(`there is no schema "${kind}". There are ${[...schemas.keys()].join(', ')}.`);
    return { result: chosen ?? Object.fromEntries(schemas), summary: '' };
  },
});
