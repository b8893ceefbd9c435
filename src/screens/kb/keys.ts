import { type Binding, motionKeys, paneKeys, unless } from '../../ui/bindings.ts';
import { createTextField } from '../../ui/text-field.ts';
import { ask, edit, fixAll, fixOne, ingest, init, newPage, rename, report, save } from './flows.ts';
import type { KbModel } from './model.ts';
import { back, open, sideways, turn } from './navigation.ts';
import { LINT } from './rows.ts';

const needsVault = ({ vault }: KbModel): string | undefined =>
  unless(vault.files.length > 0, 'There is no vault yet: I makes one');
const needsLayout = (model: KbModel): string | undefined =>
  needsVault(model) ?? unless(model.vault.hasLayout, 'This needs wiki/ and its indexes: I adds them');
const needsPage = ({ page }: KbModel): string | undefined => unless(page, 'No page is on show');
const onRows =
  (hint: string, ...kinds: string[]) =>
  ({ row, state }: KbModel): string | undefined =>
    state.focus === 'list' && kinds.includes(row?.kind ?? '') ? hint : undefined;

export const kbKeys: Binding<KbModel>[] = [
  {
    keys: ['enter'],
    label: 'open the folder, the page or the finding, or follow the link',
    hint: ({ state, visit }) => (state.focus !== 'page' ? 'open' : visit?.href === undefined ? undefined : 'follow'),
    moves: true,
    whyNot: needsVault,
    run: open,
  },
  {
    keys: ['l', 'right'],
    label: "choose the page's next link, or unfold",
    hint: ({ state, visit }) => (state.focus === 'page' && visit?.hasLinks ? 'next link' : undefined),
    moves: true,
    run: (model) => sideways(model, 1),
  },
  { keys: ['h', 'left'], label: 'choose the link before, or fold', moves: true, run: (model) => sideways(model, -1) },
  {
    keys: ['escape', 'backspace'],
    label: 'go back a page or a pane, or end the search',
    hint: ({ state }) => (state.focus !== 'list' || state.filter ? 'back' : undefined),
    moves: true,
    run: back,
  },
  {
    keys: ['f'],
    label: 'fix this finding',
    hint: 'fix',
    writes: true,
    whyNot: ({ finding }) =>
      finding ? unless(finding.fix, 'This one needs a person: e opens it') : 'Select a finding first: c lists them',
    run: (model) => model.finding && fixOne(model, model.finding),
  },
  {
    keys: ['F'],
    label: 'make all the safe fixes',
    hint: onRows('fix all', 'lint', 'finding'),
    writes: true,
    whyNot: ({ reading }) =>
      unless(
        reading.findings.some(({ fix }) => fix?.isSafe),
        'No finding has a safe fix',
      ),
    run: fixAll,
  },
  {
    keys: ['i'],
    label: 'ingest this source, those that wait, a file or a web page',
    hint: onRows('ingest', 'source', 'sources'),
    writes: true,
    whyNot: needsLayout,
    run: ingest,
  },
  {
    keys: ['e'],
    label: 'edit the page at this line',
    hint: 'edit',
    writes: true,
    whyNot: (model) => (model.finding ? undefined : needsPage(model)),
    run: edit,
  },
  {
    keys: ['s'],
    label: 'write a note, and save it as a page',
    hint: onRows('save', 'folder'),
    writes: true,
    whyNot: needsVault,
    run: save,
  },
  { keys: ['a'], label: 'ask a question', hint: onRows('ask', 'page', 'folder'), whyNot: needsVault, run: ask },
  {
    keys: ['n'],
    label: 'make a page from a template',
    hint: onRows('new', 'page', 'folder'),
    writes: true,
    whyNot: needsVault,
    run: (model) => newPage(model),
  },
  {
    keys: ['r'],
    label: 'rename the page, and rewrite the links to it',
    hint: onRows('rename', 'page'),
    writes: true,
    whyNot: needsPage,
    run: (model) => model.page && rename(model, model.page),
  },
  { keys: ['c'], label: 'go to the lint list', whyNot: needsVault, run: (model) => model.showGroup(LINT) },
  {
    keys: ['R'],
    label: "write the day's lint report",
    hint: onRows('report', 'lint'),
    writes: true,
    whyNot: needsLayout,
    run: report,
  },
  {
    keys: ['I'],
    label: 'make the vault, or add the files that it lacks',
    hint: ({ vault }) => (vault.files.length > 0 ? undefined : 'make a vault'),
    writes: true,
    run: init,
  },
  {
    keys: ['/'],
    label: 'search as you type; type:, tag: and folder: filter',
    whyNot: needsVault,
    run: (model) => model.update({ focus: 'list', filtering: createTextField(model.state.filter) }),
  },
  ...paneKeys(turn, {
    hint: ({ state, backlinks }) => (state.focus === 'page' && backlinks.length > 0 ? 'backlinks' : undefined),
    whyNot: needsVault,
  }),
  ...motionKeys<KbModel>((model, motion) => model.move(motion)),
];
