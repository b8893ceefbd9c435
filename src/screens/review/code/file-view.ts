import { hunksBetween } from '../../../base/changes/preview.ts';
import { MODES } from '../../../base/git/modes.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { gitAnswerSync } from '../../../base/git/run.ts';
import { capitalized } from '../../../base/text.ts';
import type { Side } from '../../../engine/annotations/store/markers.ts';
import { readable } from '../../../engine/conflicts/bytes.ts';
import type { Conflict, Stage } from '../../../engine/conflicts/conflict.ts';
import { describeStage, explain } from '../../../engine/conflicts/explain.ts';
import type { Choice } from '../../../engine/conflicts/file-changes.ts';
import { patchText } from '../../../ui/text/diff.ts';
import { type Line, span } from '../../../ui/text/line.ts';
import { type ItemView, paneText } from '../item-view.ts';
import type { FileItem } from '../items.ts';

const KEYS: Record<Choice, string> = { ours: 'o', theirs: 't', both: 'c', 'work-tree': 'a' };

const textOf = (bytes = ''): string => readable(bytes).replaceAll('\r\n', '\n');

function submoduleSubject({ root }: Repo, { path, id }: Stage): string {
  return gitAnswerSync(root, ['-C', path, 'log', '-1', '--format=%s', id, '--']) ?? '';
}

/** Says what one side has. A text file is shown as that side's changes. */
function sideText(repo: Repo, { path, stages, rename }: Conflict, side: Side): Line {
  if (rename) return [span('renamed to '), span(rename[side].path, side)];
  const stage = stages[side];
  if (!stage) return [span(stages.base ? '(deleted)' : '(not there)', 'dim')];
  if (stage.mode === MODES.submodule)
    return [span(describeStage(stage), side), span(`\n${submoduleSubject(repo, stage)}`)];
  if (stage.text === undefined || stage.mode === MODES.link || stages.ours?.id === stages.theirs?.id)
    return [span(describeStage(stage), side)];
  const hunks = hunksBetween(textOf(stages.base?.text), textOf(stage.text));
  // The list names the file, so the heading of the patch is left out.
  return hunks.length > 0 ? patchText([{ target: path, hunks }]).slice(1) : [span(describeStage(stage), side)];
}

function choicesText({ conflict, origin, standing, answer }: FileItem): Line {
  const { sentence, outcomes } = explain(conflict, origin);
  const keys = Object.entries(KEYS).flatMap(([choice, key]) => {
    const outcome = standing !== 'forecast' && outcomes[choice as Choice];
    return outcome
      ? [
          span('\n'),
          span(key, 'key'),
          span(`  ${capitalized(outcome)}`),
          span(choice === answer ? ' (the answer)' : '', 'good'),
        ]
      : [];
  });
  return [span(sentence), ...keys];
}

const views = new WeakMap<FileItem, ItemView>();

function createView(repo: Repo, item: FileItem): ItemView {
  const { conflict, standing, label } = item;
  const { path, state, problem, stages } = conflict;
  const copyables: ItemView['copyables'] = () => [{ label: 'Path', text: path }];
  const source = standing === 'forecast' ? undefined : { file: path, line: problem?.place?.line };
  if (state === 'done' && source) return { source, copyables };
  if (problem) {
    const note =
      standing === 'open' && problem.rule
        ? '`e` opens the file there · `r` merges it again · `W` takes one side'
        : undefined;
    return {
      result: { ...paneText([span(problem.message, 'bad')]), title: 'This file cannot be read as hunks', note },
      source,
      copyables,
    };
  }
  return {
    sides: { ours: paneText(sideText(repo, conflict, 'ours')), theirs: paneText(sideText(repo, conflict, 'theirs')) },
    base: paneText([span(stages.base ? describeStage(stages.base) : '(not there)')]),
    result: {
      ...paneText(choicesText(item)),
      title: label,
      note: standing === 'answered' ? '`r` reopens it' : undefined,
    },
    copyables,
  };
}

export function fileView(repo: Repo, item: FileItem): ItemView {
  const view = views.get(item) ?? createView(repo, item);
  views.set(item, view);
  return view;
}
