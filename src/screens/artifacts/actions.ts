import { resolve } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { withHome } from '../../base/files.ts';
import { readRemote } from '../../base/git/remote.ts';
import { plural } from '../../base/text.ts';
import { mutate } from '../../ia/bundles/mutation.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import { isGuidePath, sourceFromFile, sourceFromLine } from '../../ia/curation/draft-source.ts';
import { planExplorer, planIndex } from '../../ia/curation/indexes.ts';
import { NotPublishable } from '../../ia/curation/not-publishable.ts';
import { patchText } from '../../ui/text/diff.ts';
import { span } from '../../ui/text/line.ts';
import { preview } from '../../workspace/changes.ts';
import { planReplayedPublish } from '../../workspace/publishing.ts';
import { propose } from '../shared/changes.ts';
import { findingRow } from '../shared/findings.ts';
import { benchInput } from './bench.ts';
import { draftFault } from './drafting.ts';
import { addSkeleton, freshLibrary, verdictOf } from './editing.ts';
import { isProblem } from './outline.ts';
import type { ArtifactsStore } from './store.ts';
import { testsText } from './texts.ts';

export async function newDraft(store: ArtifactsStore): Promise<void> {
  const { workbench, benchInput: earlier } = store;
  const { root } = workbench.disk.snapshot.repo;
  const seed = await workbench.fill({
    title: 'New fault · 1 of 3',
    text: 'Paste a log line that announces the fault, or give the path of a guide in Markdown.',
    fields: [{ label: 'Line or guide', value: earlier?.path ? '' : earlier?.typed, isSuggestion: true }],
    read: ([typed = '']) =>
      isGuidePath(typed) ? sourceFromFile(resolve(root, withHome(typed)), typed) : sourceFromLine(typed),
  });
  if (!seed) return;
  const folder = await draftFault(workbench, seed, ['New fault · 2 of 3', 'New fault · 3 of 3']);
  if (!folder) return;
  store.select(folder);
  store.show(({ kind }) => kind === 'workflow');
  workbench.notify('Drafted. Press `e` to edit, `t` to test and `p` to publish.', 'good');
}

export async function bench(store: ArtifactsStore): Promise<void> {
  const { workbench, benchInput: earlier } = store;
  const input = await workbench.fill({
    title: 'Signature bench',
    text: 'Paste a log line, or name a log file.',
    fields: [{ label: 'Line or file', value: earlier?.typed, isSuggestion: true }],
    read: ([typed = '']) => benchInput(workbench.disk.snapshot.repo.root, typed),
  });
  if (input) store.startBench(input);
}

/** Runs the tests, and leads to what is next: the first problem, or tests for what is not covered. */
export async function test(store: ArtifactsStore): Promise<void> {
  await freshLibrary(store);
  const { workbench, selected } = store;
  if (!selected) return;
  const { text, isGood } = verdictOf(selected);
  if (!store.show(isProblem)) store.show(({ kind }) => kind === 'tests');
  workbench.notify(text, isGood ? 'good' : 'bad');
  if (!isGood || selected.coverage?.uncovered.length === 0 || workbench.readOnly) return;
  const report = selected.results.length > 0 ? testsText(selected) : [span('This workflow has no tests.')];
  if (await workbench.ask({ title: text, text: report, choices: ['Close', 'Write a test for each uncovered branch'] }))
    await addSkeleton(store, 'tests');
}

export async function findSurvivors(store: ArtifactsStore): Promise<void> {
  const library = await freshLibrary(store);
  const group = store.selected?.group;
  if (!group) return;
  const { total, survivors } = await mutate(library, group);
  store.showSurvivors(group, survivors);
  store.workbench.notify(
    `${survivors.length} of ${plural(total, 'mutant')} survived`,
    survivors.length > 0 ? 'bad' : 'good',
  );
}

export async function publish(store: ArtifactsStore, { group, name }: GroupStatus): Promise<void> {
  const { workbench } = store;
  const [library, remote] = await Promise.all([freshLibrary(store), readRemote(workbench.disk.snapshot.repo)]);
  const plan = attempt(() =>
    planReplayedPublish(
      workbench.disk.snapshot.repo,
      library,
      { drafts: [group.folder], branch: true },
      remote,
      new Date(),
    ),
  );
  if (plan instanceof NotPublishable) {
    store.show(isProblem);
    const text = plan.findings.flatMap((finding) => [...findingRow(finding), span('\n')]);
    await workbench.ask({ title: `Not published: ${plural(plan.findings.length, 'error')}`, text });
    return;
  }
  if (plan instanceof TendError) throw plan;
  const { set, warnings = [], result } = plan;
  const [{ alert_def_id: id = '', version = '', folder = '' } = {}] = result.published;
  const commits = [
    undefined,
    undefined,
    ...(set.commit && !workbench.disk.snapshot.git.operation ? [{ ...set.commit, branch: undefined }, set.commit] : []),
  ];
  const choice = await workbench.choose({
    title: `Publish ${name} as ${id}, version ${version}?`,
    text: [
      span('✓ It is valid, and no test fails.\n', 'good'),
      ...warnings.map((warning) => span(`- ${warning.replace(`${group.folder}/`, '')}\n`)),
      span('\n'),
      ...patchText(preview({ ...set, commit: undefined })),
    ],
    choices: [
      'Cancel',
      'Publish',
      'Publish and commit',
      `Publish and commit on the new branch ${set.commit?.branch}`,
    ].slice(0, commits.length),
    isWide: true,
  });
  if (choice === 0) return;
  await workbench.apply({ ...set, commit: commits[choice] });
  store.select(folder);
  workbench.notify(`Published ${id} ${version}${commits[choice] ? ', and committed it' : ''}`, 'good');
}

export async function generate(store: ArtifactsStore, what: 'index' | 'explorer page'): Promise<void> {
  const { workbench } = store;
  const [library, remote] = await Promise.all([freshLibrary(store), readRemote(workbench.disk.snapshot.repo)]);
  await propose(
    workbench,
    what === 'index' ? planIndex(library, remote, new Date()) : planExplorer(library, remote),
    `Write the ${what}?`,
    'Write it',
  );
}
