import { posix } from 'node:path';
import { z } from 'zod';
import { tally } from '../base/findings.ts';
import { plural } from '../base/text.ts';
import type { Session } from '../engine/annotations/session.ts';
import { jsonReport } from '../ia/bundles/reports.ts';
import { hasFailed, runSuites } from '../ia/bundles/suite.ts';
import { groupNamed, scopeOf } from '../ia/catalog/scope.ts';
import { statusOf, summariesOf, summaryOf } from '../ia/catalog/status.ts';
import { checkLibrary } from '../ia/checks/library.ts';
import { type Library, loadLibrary } from '../ia/files/library.ts';
import { Reader } from '../ia/files/reader.ts';
import { lookUpFault } from '../ia/matching/lookup.ts';
import { defineTool, type Tool } from './tool.ts';

export const libraryOf = ({ repo }: Session): Library => loadLibrary(new Reader(repo.root));
const scope = z.string().optional().describe("A group's id or name, or a path from the root.");

const match = defineTool({
  name: 'ia_match',
  description:
    'Finds the published group for an alert id or for raw log lines. Returns the ia-reader block, with the whole signature and workflow.',
  input: {
    alert_def_id: z.string().optional(),
    event_texts: z.array(z.string()).default([]),
    device_hostname: z.string().optional(),
  },
  async run({ repo }, { alert_def_id, event_texts }) {
    const { block, problems } = lookUpFault(new Reader(repo.root), alert_def_id, event_texts);
    return {
      summary: block.alert_def_id === 'unknown' ? 'No one group matches.' : `${block.alert_def_id} ${block.fault_name}`,
      result: block,
      gaps: problems,
    };
  },
});

const list = defineTool({
  name: 'ia_list',
  description: 'Lists the published groups and the drafts, with their files, tests, coverage and counts of findings.',
  input: {},
  async run(session) {
    const groups = summariesOf(libraryOf(session));
    return { summary: plural(groups.length, 'group'), result: { groups } };
  },
});

const show = defineTool({
  name: 'ia_show',
  description: 'Returns one group: the text of its signature, workflow, guide and tests, and its findings.',
  input: {
    id: z.string().describe('An id, a name or a folder.'),
    draft: z.boolean().optional().describe('Its revision, if it has one.'),
  },
  async run(session, { id, draft }) {
    const library = libraryOf(session);
    const status = statusOf(library, groupNamed(library, id, draft ? 'draft' : 'published'));
    const texts = Object.fromEntries(status.group.artifacts.map(({ file, text }) => [file, text]));
    return {
      summary: `${status.id} ${status.name}, ${status.state}`,
      result: { ...summaryOf(status), texts, findings: status.findings },
    };
  },
});

const validate = defineTool({
  name: 'ia_validate',
  description: 'Checks artifacts and the links between them. Each finding has a file, a line and a column.',
  input: { scope },
  async run(session, { scope: path }) {
    const library = libraryOf(session);
    const covers = scopeOf(library, path ? posix.join(path, '.') : '');
    const findings = checkLibrary(library).filter(({ file }) => covers(file));
    return { summary: tally(findings) || 'No problems found.', result: { findings } };
  },
});

const test = defineTool({
  name: 'ia_test',
  description:
    'Runs test bundles, by default the published ones, with no device. Also names the branches that no passing test takes.',
  input: { scope, test: z.string().optional().describe('Only the test of this name.') },
  async run(session, { scope: path, test: only }) {
    const library = libraryOf(session);
    const suites = runSuites(library, path ? scopeOf(library, posix.join(path, '.')) : undefined, { only });
    const results = suites.flatMap((suite) => suite.results);
    const uncovered = Object.fromEntries(
      suites.map(({ file, coverage }) => [file, coverage?.uncovered.map(({ label }) => label)]),
    );
    return {
      summary: `${plural(results.length, 'test')}, ${results.filter(hasFailed).length} failed`,
      result: { report: jsonReport(suites), uncovered },
    };
  },
});

export const IA_READING_TOOLS: Tool[] = [match, list, show];
export const IA_CHECKING_TOOLS: Tool[] = [validate, test];
