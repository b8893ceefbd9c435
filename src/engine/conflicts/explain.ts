import { MODES } from '../../base/git/modes.ts';
import { shortId } from '../../base/git/objects.ts';
import type { Origin } from '../../base/git/operation.ts';
import { plural } from '../../base/text.ts';
import { otherSide } from '../annotations/merge/three-way.ts';
import type { Side } from '../annotations/store/markers.ts';
import { readable } from './bytes.ts';
import type { Conflict, Stage } from './conflict.ts';
import { MAX_TEXT_BYTES } from './describe.ts';
import type { Choice } from './file-changes.ts';

/** This is a conflict in words. */
export interface Explanation {
  /** The label is a few words, for a row of a list. */
  label: string;
  /** The sentence says what the two sides did. */
  sentence: string;
  /** Each outcome that the person can choose is a phrase that starts with a verb. */
  outcomes: Partial<Record<Choice, string>>;
}

type Names = Record<Side, string>;

const AS_IT_IS = 'take the file as it is in the work tree';

function takeEither(names: Names, noun: string): Explanation['outcomes'] {
  return {
    ours: `take the ${noun} of ${names.ours}`,
    theirs: `take the ${noun} of ${names.theirs}`,
    'work-tree': AS_IT_IS,
  };
}

/** Git moves a file aside, to a name with a tilde, if the other side has a folder or another kind of file in its place. */
const blockedName = (path: string): string | undefined => /^(.*)~[^/]+$/.exec(path)?.[1];

function explainDeletion({ path, stages, movedFrom, kind }: Conflict, names: Names): Explanation {
  const keeper: Side = stages.ours ? 'ours' : 'theirs';
  const deleter = otherSide(keeper);
  const noun = kind === 'submodule' ? 'submodule' : 'file';
  const blocked = blockedName(path);
  const change = movedFrom ? `moved it here from ${movedFrom}` : 'changed it';
  return {
    label: `deleted by ${names[deleter]}`,
    sentence: `${names[deleter]} deleted this ${noun}, and ${names[keeper]} ${change}.${blocked ? ` Git put it here because ${blocked} is now a folder. If you keep it, rename it afterwards.` : ''}`,
    outcomes: { [keeper]: `keep the ${noun}`, [deleter]: `delete the ${noun}` },
  };
}

function explainOneSided({ path, stages, rename, movedFrom }: Conflict, names: Names): Explanation {
  if (rename) {
    const { base, ours, theirs } = rename;
    return {
      label: 'renamed by both',
      sentence: `${names.ours} renamed ${base.path} to ${ours.path}, and ${names.theirs} renamed it to ${theirs.path}.`,
      outcomes: { ours: `name it ${ours.path}`, theirs: `name it ${theirs.path}`, both: 'keep it under both names' },
    };
  }
  if (!stages.ours && !stages.theirs) {
    const outcomes = { ours: 'drop the old name', theirs: 'drop the old name' };
    return { label: 'renamed by both', sentence: 'Both sides renamed this file, each to another name.', outcomes };
  }
  const keeper: Side = stages.ours ? 'ours' : 'theirs';
  const other = names[otherSide(keeper)];
  const blocked = blockedName(path);
  const cause = blocked
    ? `Git put the file ${blocked} of ${names[keeper]} here, because ${other} has a folder or another kind of file of that name. If you keep it, rename it afterwards.`
    : `${names[keeper]} added or moved this file, and ${other} renamed it or its folder, or put something else in its place.`;
  return {
    label: movedFrom ? `renamed by ${names[keeper]}` : `only in ${names[keeper]}`,
    sentence: movedFrom
      ? `${names[keeper]} renamed ${movedFrom} to this, and ${other} renamed it or the new folder.`
      : cause,
    outcomes: { [keeper]: 'keep the file here', [otherSide(keeper)]: 'delete the file' },
  };
}

function explainBinary({ stages: { base, ours, theirs } }: Conflict, names: Names): Explanation {
  const did = base ? 'changed' : 'added';
  if ([ours, theirs].some((stage) => stage?.mode === MODES.link)) {
    const sentence = `Both sides ${did} this symbolic link, and it can point to only one place.`;
    return { label: 'symbolic link', sentence, outcomes: takeEither(names, 'link') };
  }
  const outcomes = takeEither(names, 'file');
  if ([ours, theirs].some((stage) => (stage?.size ?? 0) > MAX_TEXT_BYTES)) {
    const sentence = `Both sides ${did} this file. It is over ${MAX_TEXT_BYTES / 1024 / 1024} MB, which is too large to compare.`;
    return { label: 'too large to compare', sentence, outcomes };
  }
  return {
    label: 'binary file',
    sentence: `Both sides ${did} this binary file, and git cannot combine them.`,
    outcomes,
  };
}

function explainText(
  { stages: { base, ours, theirs }, state, hunks, text, problem, strayMarker }: Conflict,
  names: Names,
): Explanation {
  const both = `Both sides ${base ? 'changed' : 'added'} this file`;
  if (state === 'hunks') return { label: plural(hunks.length, 'hunk'), sentence: `${both}.`, outcomes: {} };
  if (state === 'broken')
    return {
      label: problem?.rule ? 'broken markers' : 'cannot be read',
      sentence: problem?.message ?? '',
      outcomes: {},
    };
  if (strayMarker)
    return {
      label: `line ${strayMarker} looks like a marker`,
      sentence: `${both}. No hunk is left, but line ${strayMarker} looks like a conflict marker.`,
      outcomes: {},
    };
  if (state === 'done')
    return { label: 'resolved, not staged', sentence: `${both}, and no hunk is left.`, outcomes: {} };
  const outcomes = takeEither(names, 'file');
  if (ours?.id === theirs?.id)
    return { label: 'modes differ', sentence: `${both}, and only one made it executable.`, outcomes };
  if (text === undefined) {
    const sentence = `${both}, but in the work tree it is missing, too large, or in an encoding such as UTF-16.`;
    return { label: 'no hunks to show', sentence, outcomes };
  }
  return {
    label: 'no markers',
    sentence: `${both}, but it has no markers, and only the text of ${names.ours}.`,
    outcomes,
  };
}

export function explain(conflict: Conflict, origin: Origin | undefined): Explanation {
  const { kind, stages } = conflict;
  const names = { ours: origin?.ours.name ?? 'our side', theirs: origin?.theirs.name ?? 'their side' };
  if (!stages.ours || !stages.theirs)
    return stages.base && (stages.ours || stages.theirs)
      ? explainDeletion(conflict, names)
      : explainOneSided(conflict, names);
  if (kind !== 'submodule') return kind === 'binary' ? explainBinary(conflict, names) : explainText(conflict, names);
  return {
    label: 'submodule',
    sentence:
      'The sides point this submodule at different commits. Afterwards, run git submodule update to check the chosen one out.',
    outcomes: { ...takeEither(names, 'commit'), 'work-tree': 'take the commit that is checked out in it' },
  };
}

/** Says in a few words what one side has at the path. */
export function describeStage({ mode, id, size = 0, text }: Stage): string {
  if (mode === MODES.submodule) return `a submodule at commit ${shortId(id)}`;
  if (mode === MODES.link) return `a link to ${readable(text ?? '')}`;
  return `${mode === MODES.executable ? 'an executable' : 'a'} file of ${plural(size, 'byte')}`;
}
