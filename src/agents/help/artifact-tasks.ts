import { isDeepStrictEqual } from 'node:util';
import { changesOf, type FileChange, type Plan } from '../../base/changes/change-set.ts';
import { refusal } from '../../base/errors.ts';
import { currentDate } from '../../base/host.ts';
import { fenced } from '../../base/markdown.ts';
import { type GroupStatus, statusOf } from '../../ia/catalog/status.ts';
import { fileWithQuestions, planOptimize } from '../../ia/curation/optimize.ts';
import { planResearch } from '../../ia/curation/research.ts';
import { findSection, hasSection, readGuide, SECTIONS } from '../../ia/files/guide.ts';
import { loadGroup, loadLibrary, memberOf } from '../../ia/files/library.ts';
import { PUBLISHED, RESEARCH } from '../../ia/files/places.ts';
import { Reader } from '../../ia/files/reader.ts';
import { jsonSchemas } from '../../ia/schemas/json-schemas.ts';
import { RESEARCH_PERMISSIONS } from '../install/definitions.ts';
import { markedChange } from './marks.ts';
import { requireNoFindings, TASK_FOLDER, type Task } from './task.ts';

const SOURCES = `${RESEARCH}/, kb/ and the published groups in ${PUBLISHED}/`;
const RESEARCH_SECTIONS = ['Findings Overview', 'Artifact Recommendations', 'Coverage Gap Summary', 'Next Steps'];

const filesOf = (plan: Plan | undefined): FileChange[] => (plan ? changesOf(plan.set, 'file') : []);
const nameOf = (folder: string): string => folder.replace(/^.*?\/(AD\d+-)?/, '');

function draftAfter(root: string, folder: string, changes: FileChange[]): GroupStatus {
  const reader = new Reader(root).after(changes);
  return statusOf(loadLibrary(reader), loadGroup(reader, folder));
}

function guideOf({ group }: GroupStatus): string {
  const guide = memberOf(group, 'RG');
  if (!group.isDraft) throw refusal(`${group.folder} is published. \`tend ia revise\` makes a draft of it.`);
  if (!guide) throw refusal(`${group.folder} has no guide.`);
  return guide.file;
}

export function researchTask(root: string, issue: string, lines: string[]): Task {
  const start = planResearch(new Reader(root), issue, lines);
  const { folder } = start.result;
  const summary = `${folder}/research-summary.md`;
  return {
    title: `research ${nameOf(folder)}`,
    modelClass: 'strong',
    initialChanges: filesOf(start),
    scope: [`${folder}/*.md`],
    grants: RESEARCH_PERMISSIONS,
    prompt: `Research this network fault:\n\n${fenced([issue, ...lines].join('\n'))}\n
Fill in the files in ${folder}/ from ${SOURCES}, and from the vendor's documentation if you can reach it. Give each finding its source.
Keep the headings of ${summary}, and write under each. Say what you could not find, and invent no case or defect number.`,
    async check({ written }) {
      const { sections, lines: rows } = readGuide(written.get(summary) ?? '');
      const missing = RESEARCH_SECTIONS.filter((name) => {
        const section = findSection(sections, name);
        return !section || !rows.slice(section.start + 1, section.end).some((row) => row.trim());
      });
      if (missing.length > 0) throw refusal(`${summary} needs text under ${missing.join(', ')}.`);
      return [];
    },
  };
}

/**
 * Returns the task of completing a draft's guide. `start` is the plan that creates the draft, if it does not exist yet.
 */
export function guideTask(root: string, folder: string, start?: Plan): Task {
  const given = filesOf(start);
  const guide = guideOf(draftAfter(root, folder, given));
  return {
    title: `draft the guide of ${nameOf(folder)}`,
    modelClass: 'strong',
    initialChanges: given,
    scope: [guide],
    prompt: `Complete the remediation guide ${guide}, for the engineer on call. Its signature is beside it. Use ${SOURCES}.
Keep its header and its sections. Each step gives its commands, sample output for the fault and for health, and its decision.
Use documentation addresses. Where you have no source, leave the gap marker in place.`,
    async check({ written, changes }) {
      const missing = Object.values(SECTIONS).filter((name) => !hasSection(readGuide(written.get(guide) ?? ''), name));
      if (missing.length > 0) throw refusal(`${guide} lacks the sections ${missing.join(', ')}.`);
      requireNoFindings(
        draftAfter(root, folder, changes).findings.filter(
          ({ file, severity }) => file === guide && severity === 'error',
        ),
      );
      return [];
    },
  };
}

export function deriveTask(root: string, folder: string, start?: Plan): Task {
  const given = filesOf(start);
  const guide = guideOf(draftAfter(root, folder, given));
  return {
    title: `derive the signature and workflow of ${nameOf(folder)}`,
    modelClass: 'strong',
    initialChanges: given,
    scope: ['FS*.yml', 'RAW*.yml', 'tests/*.yml', 'docs/*.analysis.md'].map((name) => `${folder}/${name}`),
    references: Object.fromEntries(
      [...jsonSchemas()].map(([name, schema]) => [`${name}.schema.json`, JSON.stringify(schema, null, 1)]),
    ),
    prompt: `Make the signature (FS), the workflow (RAW) and the tests in ${folder}/ follow the guide ${guide}. Keep their ids and file names.
Their schemas are in ${TASK_FOLDER}/, and ${PUBLISHED}/ may hold examples. Patterns are Python's. One signature has all the related messages as its events.
Check in the same step that makes a change, and verify afterwards. Give every branch a test, with made-up output marked "source: synthetic".
Note your assumptions in docs/.`,
    // Changed tests are reported but not refused. A changed guide may require them, but they could also let a wrong
    // workflow pass.
    preview({ changes }) {
      const [before, after] = [given, changes].map(
        (made) => memberOf(draftAfter(root, folder, made).group, 'bundle')?.bundle?.tests ?? [],
      );
      const altered = (before ?? []).filter((test) => !after?.some((other) => isDeepStrictEqual(test, other)));
      return altered.length > 0 && !start
        ? `It changed or removed the tests ${altered.map(({ name }) => name).join(', ')}.`
        : '';
    },
    async check({ changes }) {
      const { findings, results, coverage } = draftAfter(root, folder, changes);
      requireNoFindings(findings.filter(({ severity, file }) => severity === 'error' && file !== guide));
      if (results.length === 0) throw refusal('the workflow has no test.');
      if (coverage?.uncovered.length)
        throw refusal(`no passing test takes ${coverage.uncovered.map(({ label }) => label).join(', ')}.`);
      return [];
    },
  };
}

/**
 * Returns the task of answering a guide's questionnaire. The answers are merged into the guide as a person's would be.
 */
export function optimizeTask(root: string, guide: string): Task {
  const reader = new Reader(root);
  const open = fileWithQuestions(reader, guide);
  const start = open ? undefined : planOptimize(reader, guide, currentDate());
  const file = open ?? start?.result.file ?? guide;
  if (start?.result.gaps === 0) throw refusal(start.summary);
  if (file.startsWith(`${PUBLISHED}/`)) throw refusal(`${file} is published. \`tend ia revise\` makes a draft of it.`);
  return {
    title: `answer the questions on ${guide.split('/').at(-1)}`,
    modelClass: 'strong',
    initialChanges: filesOf(start),
    scope: [file],
    prompt: `Answer the Clarifying Questions in ${file}, each in place of its <your answer here>, from ${SOURCES}.
Leave a question as it is if you have no source for it, and change nothing else.`,
    check: async ({ changes, mark }) =>
      filesOf(planOptimize(reader.after(changes), file, currentDate())).map((change) => markedChange(change, mark)),
  };
}
