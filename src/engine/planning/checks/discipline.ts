import { join } from 'node:path';
import { namesIn, statOf } from '../../../base/files.ts';
import { type Finding, fileFinding } from '../../../base/findings.ts';
import { shortId } from '../../../base/git/objects.ts';
import { gitAnswer } from '../../../base/git/run.ts';
import { groupBy } from '../../../base/groups.ts';
import { STATUS_WORD } from '../documents/statuses.ts';
import { entriesOf, type History } from '../history.ts';
import { DOCUMENTS } from '../models.ts';
import { CONFIG, PLANNING_FOLDER } from '../places.ts';
import { docOf, type Planning } from '../reading.ts';
import type { Registry } from '../registry.ts';

/** Only this many commits are checked. Older ones cannot be fixed any more, and would bury the other findings. */
const RECENT_COMMITS = 200;
const SHOWN_PROBLEMS = 20;
/** These entries belong to another tool that also uses `.ciagent/`. */
const OTHER_TOOLS_ENTRIES = ['staged', 'mcp'];
const LOGGED_IN_FILE = /^(decision log|decisions log|escalations|lessons( learned)?|session (state|log|notes))$/i;

export function checkFiles({ root, projects }: Registry): Finding[] {
  const documents: string[] = Object.values(DOCUMENTS);
  const folders = projects.filter(({ slug }) => slug).map(({ folder }) => folder);
  const entries = [PLANNING_FOLDER, ...folders].flatMap((folder) =>
    namesIn(join(root, folder))
      .sort()
      .map((name) => ({ name, path: `${folder}/${name}` })),
  );
  return entries.flatMap(({ name, path }) => {
    if (
      documents.some((each) => each.toLowerCase() === name.toLowerCase()) ||
      path === CONFIG ||
      folders.includes(path) ||
      OTHER_TOOLS_ENTRIES.includes(name) ||
      name.startsWith('.')
    )
      return [];
    const audits = name === 'audit' ? namesIn(join(root, path)).filter((file) => file.endsWith('.json')) : [];
    if (audits.length > 0)
      return audits.map((file) =>
        fileFinding(
          'warning',
          'state-in-files',
          `${path}/${file}`,
          'decisions, escalations and lessons belong in commit blocks. `tend plan record` adds them.',
        ),
      );
    return fileFinding(
      'note',
      'unknown-file',
      path,
      `this ${statOf(join(root, path))?.isDirectory() ? 'folder' : 'file'} is not one of the planning files.`,
    );
  });
}

export function checkStateInFiles({ sources }: Planning): Finding[] {
  return Object.values(sources).flatMap((source) =>
    docOf(source)
      .sections.filter(({ title }) => LOGGED_IN_FILE.test(title))
      .map(({ title, start }) => ({
        ...fileFinding(
          'warning',
          'state-in-files',
          source.file,
          `"${title}" changes as work goes on, so it belongs in commit blocks.`,
        ),
        line: start,
      })),
  );
}

/** These match the lines of a patch that setting a status can add or remove. */
const STATUS_LINES = [
  /^(\+\+\+|---) /,
  /^.(#+ )?(\W*status\W|phase|traceability|\| *requirement *\|)/i,
  /^.\| *[A-Z][\w.-]*-\d\S* *\|/i,
];

/** Returns whether a patch changes more than statuses, checkboxes and dates. */
function changesContent(patch: string): boolean {
  const contentOf = (sign: string): string =>
    patch
      .split('\n')
      .filter((line) => line.startsWith(sign) && !STATUS_LINES.some((pattern) => pattern.test(line)))
      .map((line) =>
        line
          .replace(new RegExp(STATUS_WORD, 'gi'), '')
          .replace(/\[[ x]\]|\d{4}-\d\d-\d\d|\d+\/(\d+|TBD)|[^\p{L}\p{N}]/giu, ''),
      )
      .filter(Boolean)
      .join('\n');
  return contentOf('+') !== contentOf('-');
}

export async function checkCommits(root: string, history: History, plannings: Planning[]): Promise<Finding[]> {
  const args = [
    'log',
    `-${RECENT_COMMITS}`,
    '--no-merges',
    '--format=%x00%H',
    '--patch',
    '--unified=0',
    '--find-renames',
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
    '--src-prefix=a/',
    '--dst-prefix=b/',
    '--',
    PLANNING_FOLDER,
  ];
  const patches = new Map(
    ((await gitAnswer(root, args)) ?? '')
      .split('\0')
      .filter(Boolean)
      .map((record) => [record.slice(0, record.indexOf('\n')), record]),
  );
  const logged = new Map(history.commits.map((commit) => [commit.hash, commit]));
  const findings = [...patches].flatMap(([hash, patch]) => {
    const block = logged.get(hash)?.blocks[0]?.block;
    if (!block)
      return history.isShallow && !logged.has(hash) && hash === [...patches.keys()].at(-1)
        ? []
        : fileFinding(
            'warning',
            'missing-block',
            PLANNING_FOLDER,
            `commit ${shortId(hash)} changes ${PLANNING_FOLDER}/ and has no ---ci--- block.`,
          );
    const documents = patch.split(/^diff --git /m).filter((part) => /^.*\.md"?\n/.test(part));
    return block.status === 'execute' && documents.some(changesContent)
      ? fileFinding(
          'warning',
          'changed-mid-task',
          PLANNING_FOLDER,
          `commit ${shortId(hash)} changes more than statuses while a phase is being executed.`,
        )
      : [];
  });
  const broken = history.commits.filter(({ problems }) => problems.length > 0);
  for (const { hash, problems } of broken.slice(0, SHOWN_PROBLEMS))
    findings.push(
      fileFinding(
        'warning',
        'broken-block',
        PLANNING_FOLDER,
        `commit ${shortId(hash)}: ${[...new Set(problems)].join('; ')}.`,
      ),
    );
  if (broken.length > SHOWN_PROBLEMS)
    findings.push(
      fileFinding(
        'note',
        'broken-block',
        PLANNING_FOLDER,
        `${broken.length - SHOWN_PROBLEMS} older commits have such blocks too.`,
      ),
    );
  for (const { project } of patches.size < RECENT_COMMITS ? plannings : []) {
    const research = entriesOf(history, project).filter(({ block }) => block.status === 'research');
    for (const [name, entries] of groupBy(research, ({ block }) => `phase ${block.phase} of ${block.milestone}`))
      if (!entries.some(({ commit }) => patches.has(commit.hash)))
        findings.push(
          fileFinding(
            'note',
            'research-not-filed',
            project.folder,
            `the research for ${name} changed no document. If it altered the plan, write that down.`,
          ),
        );
  }
  if (history.isShallow)
    findings.push(
      fileFinding(
        'note',
        'shallow-clone',
        PLANNING_FOLDER,
        'this clone is shallow, so older decisions are missing. `git fetch --unshallow` gets them.',
      ),
    );
  return findings;
}
