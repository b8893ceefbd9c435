import { isAboutLoading } from '../../engine/bootstrap/instructions/loading.ts';
import { isContextBootstrapped, remarksOn } from '../../engine/bootstrap/status.ts';
import { type Binding, unless } from '../../ui/input/bindings.ts';
import { accept, answer, beginRefresh, confirm, correctPaths, edit, freeze, install, link } from './actions.ts';
import type { ContextStore } from './store.ts';

const isBootstrapped = ({ contextStatus }: ContextStore): boolean =>
  contextStatus !== undefined && isContextBootstrapped(contextStatus);
const needsFile = ({ file }: ContextStore): string | undefined => unless(file, 'Select a file of the context first');
const needsRefresh = ({ refresh }: ContextStore): string | undefined =>
  unless(refresh, 'No refresh is under way. Press `r` to begin one.');
const outsideRefresh = ({ refresh }: ContextStore): string | undefined =>
  unless(!refresh, 'Answer with `y` or `n` first, or press `Esc` to cancel.');

export const contextKeys: Binding<ContextStore>[] = [
  {
    name: 'bootstrap',
    keys: ['I'],
    label: 'bootstrap the context, as one diff to approve',
    hint: 'bootstrap',
    writes: true,
    whyNot: (store) =>
      outsideRefresh(store) ?? unless(!isBootstrapped(store), 'It is there already. Press `r` to refresh it.'),
    run: beginRefresh,
  },
  {
    name: 'refresh',
    keys: ['r'],
    label: 'refresh from the repository, as one diff to approve',
    hint: (store) => (isBootstrapped(store) ? 'refresh' : undefined),
    writes: true,
    whyNot: outsideRefresh,
    run: beginRefresh,
  },
  {
    name: 'take',
    keys: ['y'],
    label: 'take the new text of this file',
    hint: 'take it',
    writes: true,
    confirms: true,
    whyNot: needsRefresh,
    run: (store) => answer(store, true),
  },
  {
    name: 'leave',
    keys: ['n'],
    label: 'leave this file as it is',
    hint: 'leave it out',
    writes: true,
    confirms: true,
    whyNot: needsRefresh,
    run: (store) => answer(store, false),
  },
  {
    name: 'take-all',
    keys: ['Y'],
    label: 'take this one and all the rest',
    hint: 'take all',
    writes: true,
    confirms: true,
    whyNot: needsRefresh,
    run: (store) => answer(store, true, Infinity),
  },
  {
    name: 'back',
    keys: ['escape'],
    label: 'cancel the refresh, go back to the files, or clear the filter',
    hint: ({ refresh }) => (refresh ? 'cancel' : undefined),
    moves: true,
    run: (store) => (store.focus === 'list' ? store.list.setQuery('') : store.showRefresh(undefined)),
  },
  {
    name: 'edit',
    keys: ['e'],
    label: 'edit the file',
    hint: 'edit',
    writes: true,
    whyNot: ({ path }) => unless(path, 'Select a file first'),
    run: (store) => store.path && edit(store, store.path),
  },
  {
    name: 'correct-paths',
    keys: ['F'],
    label: 'correct the paths that git moved, in every instruction file',
    hint: 'fix paths',
    writes: true,
    whyNot: (store) =>
      outsideRefresh(store) ?? unless(store.snapshot.fixable.length, 'No file names a path that git moved'),
    run: correctPaths,
  },
  {
    name: 'accept',
    keys: ['a'],
    label: "accept the finding's line, by adding a comment to it",
    hint: 'accept',
    writes: true,
    whyNot: (store) => {
      const { row, file } = store;
      const isClaim = row?.kind === 'claim' && !isAboutLoading(row.finding);
      return (
        outsideRefresh(store) ??
        unless(isClaim, 'Select a claim first') ??
        unless(file?.state !== 'generated', 'This file is generated. Press `r` to refresh it.')
      );
    },
    run: (store) => store.row?.kind === 'claim' && accept(store, store.row.finding),
  },
  {
    name: 'freeze',
    keys: ['f'],
    label: 'freeze the file, so that no tool rewrites it',
    hint: 'freeze',
    writes: true,
    whyNot: (store) => needsFile(store) ?? unless(store.file?.state !== 'frozen', 'It is frozen already'),
    run: (store) => store.file && freeze(store, store.file),
  },
  {
    name: 'confirm',
    keys: ['c'],
    label: 'confirm that the file still holds after a change',
    hint: 'confirm',
    writes: true,
    whyNot: (store) =>
      needsFile(store) ?? unless(store.file?.predates.length, 'Nothing has changed since this file was written'),
    run: (store) => store.file && confirm(store, store.file),
  },
  {
    name: 'add-pointer',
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
    name: 'install',
    keys: ['i'],
    label: "install tend's agents and their skills",
    hint: ({ row }) => (row?.kind === 'agents' ? 'install or update' : undefined),
    writes: true,
    whyNot: outsideRefresh,
    run: (store) => install(store, false),
  },
  {
    name: 'install-team',
    keys: ['T'],
    label: 'install the team that owns the context',
    hint: ({ row }) => (row?.kind === 'agents' ? 'install team' : undefined),
    writes: true,
    whyNot: outsideRefresh,
    run: (store) => install(store, true),
  },
  {
    name: 'open',
    keys: ['enter'],
    label: 'go to the next pane',
    moves: true,
    whyNot: outsideRefresh,
    run: (store) => store.focusNext(1),
  },
];
