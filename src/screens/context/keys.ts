import { remarksOn } from '../../engine/bootstrap/status.ts';
import { type Binding, motionKeys, unless } from '../../ui/bindings.ts';
import { answer, beginRefresh, confirm, edit, freeze, install, link } from './flows.ts';
import type { ContextModel } from './model.ts';

const needsFile = ({ file }: ContextModel): string | undefined => unless(file, 'Select a file first');
const needsRefresh = ({ refresh }: ContextModel): string | undefined =>
  unless(refresh, 'No refresh is under way: r begins one');
const outsideRefresh = ({ refresh }: ContextModel): string | undefined =>
  unless(!refresh, 'Answer with y or n first, or Esc');

export const contextKeys: Binding<ContextModel>[] = [
  {
    keys: ['I'],
    label: 'bootstrap the context, approving file by file',
    hint: 'bootstrap',
    writes: true,
    whyNot: (model) =>
      outsideRefresh(model) ?? unless(model.status?.verdict === 'missing', 'It is there already: r refreshes it'),
    run: beginRefresh,
  },
  {
    keys: ['r'],
    label: 'refresh from the repository, approving file by file',
    hint: ({ status }) => (status?.verdict === 'missing' ? undefined : 'refresh'),
    writes: true,
    whyNot: outsideRefresh,
    run: beginRefresh,
  },
  {
    keys: ['y'],
    label: 'take the new text of this file',
    hint: 'take it',
    writes: true,
    confirms: true,
    whyNot: needsRefresh,
    run: (model) => answer(model, true),
  },
  {
    keys: ['n'],
    label: 'leave this file as it is',
    hint: 'leave it',
    writes: true,
    confirms: true,
    whyNot: needsRefresh,
    run: (model) => answer(model, false),
  },
  {
    keys: ['Y'],
    label: 'take this one and all the rest',
    hint: 'take all',
    writes: true,
    confirms: true,
    whyNot: needsRefresh,
    run: (model) => answer(model, true, Infinity),
  },
  {
    keys: ['escape'],
    label: 'cancel the refresh, or go back to the files',
    hint: ({ refresh }) => (refresh ? 'cancel' : undefined),
    moves: true,
    run: (model) => Object.assign(model, { refresh: undefined, focus: 'list' }),
  },
  {
    keys: ['e'],
    label: 'edit the file',
    hint: 'edit',
    writes: true,
    whyNot: needsFile,
    run: (model) => model.file && edit(model, model.file),
  },
  {
    keys: ['f'],
    label: 'freeze the file, so that no tool rewrites it',
    hint: 'freeze',
    writes: true,
    whyNot: (model) => needsFile(model) ?? unless(model.file?.state !== 'frozen', 'It is frozen already'),
    run: (model) => model.file && freeze(model, model.file),
  },
  {
    keys: ['c'],
    label: 'confirm that the file still holds after a change',
    hint: 'confirm',
    writes: true,
    whyNot: (model) => needsFile(model) ?? unless(model.file?.predates.length, 'It predates no change'),
    run: (model) => model.file && confirm(model, model.file),
  },
  {
    keys: ['p'],
    label: 'add a pointer to a hand-written AGENTS.md',
    hint: 'add pointer',
    writes: true,
    whyNot: ({ file }) =>
      unless(
        file && remarksOn(file).some(({ rule }) => rule === 'no-pointer'),
        'Only an AGENTS.md without one needs that',
      ),
    run: link,
  },
  {
    keys: ['i'],
    label: "install tend's agents and their skills",
    hint: ({ row }) => (row?.kind === 'agents' ? 'install' : undefined),
    writes: true,
    whyNot: outsideRefresh,
    run: install,
  },
  {
    keys: ['tab', 'shift+tab', 'enter'],
    label: 'go to the other pane',
    moves: true,
    whyNot: outsideRefresh,
    run: (model) => Object.assign(model, { focus: model.focus === 'list' ? 'detail' : 'list' }),
  },
  ...motionKeys<ContextModel>((model, motion) => model.move(motion)),
];
