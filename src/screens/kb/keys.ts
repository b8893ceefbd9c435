import { type Binding, unless } from '../../ui/input/bindings.ts';
import { ask, edit, fixAll, fixOne, ingest, init, newPage, rename, report, save } from './actions.ts';
import { back, open, sideways } from './navigation.ts';
import { LINT } from './rows.ts';
import type { KbStore } from './store.ts';

const needsVault = ({ vault }: KbStore): string | undefined =>
  unless(vault.files.length > 0, 'There is no vault yet. Press `I` to make one.');
const needsLayout = (store: KbStore): string | undefined =>
  needsVault(store) ?? unless(store.vault.hasLayout, 'This needs wiki/ and its indexes. Press `I` to add them.');
const needsPage = ({ page }: KbStore): string | undefined => unless(page, 'No page is shown');
const onRows =
  (hint: string, ...kinds: string[]) =>
  ({ row, focus }: KbStore): string | undefined =>
    focus === 'list' && kinds.includes(row?.kind ?? '') ? hint : undefined;

export const kbKeys: Binding<KbStore>[] = [
  {
    name: 'open',
    keys: ['enter'],
    label: 'open the folder, the page or the finding, or follow the link',
    hint: ({ focus, visit }) => (focus === 'page' ? visit?.href && 'follow' : 'open'),
    moves: true,
    whyNot: needsVault,
    run: open,
  },
  {
    name: 'next-link',
    keys: ['l', 'right'],
    label: "choose the page's next link, or unfold",
    hint: ({ focus, visit }) => (focus === 'page' && visit?.hasLinks ? 'next link' : undefined),
    moves: true,
    run: (store) => sideways(store, 1),
  },
  {
    name: 'previous-link',
    keys: ['h', 'left'],
    label: 'choose the link before, or fold',
    moves: true,
    run: (store) => sideways(store, -1),
  },
  {
    name: 'back',
    keys: ['escape', 'backspace'],
    label: 'go back a page or a pane, or end the search',
    hint: ({ focus, list }) => (focus !== 'list' || list.query ? 'back' : undefined),
    moves: true,
    run: back,
  },
  {
    name: 'fix',
    keys: ['f'],
    label: 'fix this finding',
    hint: 'fix',
    writes: true,
    whyNot: ({ finding }) =>
      finding
        ? unless(finding.fix, 'This one needs a person. Press `e` to open it.')
        : 'Select a finding first. Press `c` to list them.',
    run: (store) => store.finding && fixOne(store, store.finding),
  },
  {
    name: 'fix-all',
    keys: ['F'],
    label: 'make all the safe fixes',
    hint: onRows('fix all', 'lint', 'finding'),
    writes: true,
    whyNot: ({ snapshot }) =>
      unless(
        snapshot.findings.some(({ fix }) => fix?.isSafe),
        'No finding has a safe fix',
      ),
    run: fixAll,
  },
  {
    name: 'ingest',
    keys: ['i'],
    label: 'ingest this source, those that wait, a file or a web page',
    hint: onRows('ingest', 'source', 'sources'),
    writes: true,
    whyNot: needsLayout,
    run: ingest,
  },
  {
    name: 'edit',
    keys: ['e'],
    label: 'edit the page at this line',
    hint: 'edit',
    writes: true,
    whyNot: (store) => (store.finding ? undefined : needsPage(store)),
    run: edit,
  },
  {
    name: 'save',
    keys: ['s'],
    label: 'write a note, and save it as a page',
    hint: onRows('save', 'folder'),
    writes: true,
    whyNot: needsVault,
    run: save,
  },
  {
    name: 'ask',
    keys: ['a'],
    label: 'ask a question',
    hint: onRows('ask', 'page', 'folder'),
    whyNot: needsVault,
    run: ask,
  },
  {
    name: 'new',
    keys: ['n'],
    label: 'make a page from a template',
    hint: onRows('new', 'page', 'folder'),
    writes: true,
    whyNot: needsVault,
    run: (store) => newPage(store),
  },
  {
    name: 'rename',
    keys: ['r'],
    label: 'rename the page, and rewrite the links to it',
    hint: onRows('rename', 'page'),
    writes: true,
    whyNot: needsPage,
    run: (store) => store.page && rename(store, store.page),
  },
  {
    name: 'lint',
    keys: ['c'],
    label: 'go to the lint list',
    whyNot: needsVault,
    run: (store) => store.showGroup(LINT),
  },
  {
    name: 'report',
    keys: ['R'],
    label: "write the day's lint report",
    hint: onRows('report', 'lint'),
    writes: true,
    whyNot: needsLayout,
    run: report,
  },
  {
    name: 'start',
    keys: ['I'],
    label: 'make the vault, or add the files that it lacks',
    hint: ({ vault }) => (vault.files.length > 0 ? undefined : 'make a vault'),
    writes: true,
    run: init,
  },
];
