import { ALERT_TYPE, type Card } from '../data.ts';
import { matchesAny } from './matcher.ts';

type Child = Node | string;

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const form = byId('filters') as HTMLFormElement;
const field = (name: string): HTMLInputElement => form.elements.namedItem(name) as HTMLInputElement;
const cards = JSON.parse(byId('data').textContent ?? '[]') as Card[];
const faults = cards.filter(({ type }) => type === ALERT_TYPE);
const rowOf = (card: Card): Card => faults.find(({ alert }) => alert === card.alert) ?? card;
const NO_PLATFORM = '(none named)';
const platformsOf = ({ platforms, alert }: Card): string[] =>
  platforms.length > 0 || !alert ? platforms : [NO_PLATFORM];
/** A product id may be a pattern, such as `NCS 5[57]00.*`, which also covers the plain ids that it matches. */
const coveredBy = (card: Card): string[] => [...platformsOf(card), ...(card.covers ?? [])];
const FACETS: Record<string, (card: Card) => string[]> = {
  platform: coveredBy,
  component: ({ component }) => [component],
  severity: ({ severity }) => [severity],
  type: ({ type }) => [type],
};
const valuesOf = (facet: string): string[] =>
  [...new Set(cards.flatMap((card) => FACETS[facet]?.(card) ?? []))].filter(Boolean).sort();

/** Creates an element. A string among its children becomes a text node, and is never parsed as markup. */
function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  children: Child[],
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showOnly(values: Record<string, string>): void {
  form.reset();
  for (const [name, value] of Object.entries(values)) field(name).value = value;
  void update();
  form.scrollIntoView();
}

function cardElement(card: Card, open: boolean): HTMLElement {
  const code = (texts: string[]): Child[] => texts.map((text) => element('code', [text]));
  const others = cards.filter(({ alert, id }) => alert !== '' && alert === card.alert && id !== card.id);
  const member = ({ id, type, text = '' }: Card): Child =>
    element('details', [element('summary', [`${id} ${type}`]), element('pre', [text])], { className: 'member' });
  const questions = card.type === ALERT_TYPE ? others.reduce((sum, other) => sum + other.questions, 0) : card.questions;
  const rows: Record<string, Child[]> = {
    Description: [card.description],
    Version: [card.version],
    Platforms: [card.platforms.join(', ')],
    Tags: [card.tags.join(', ')],
    Messages: code(card.mnemonics),
    Patterns: code(card.patterns.map(({ written }) => written)),
    Samples: code(card.samples),
    'Open questions': [String(questions)],
    File: [card.url ? element('a', [card.file], { href: card.url, rel: 'noreferrer' }) : card.file],
  };
  const list = Object.entries(rows).flatMap(([label, content]) =>
    content.some(Boolean) ? [element('dt', [label]), element('dd', content)] : [],
  );
  const facts = [card.type, card.severity, card.component].filter(Boolean).join(' · ');
  return element(
    'details',
    [
      element('summary', [element('b', [card.id]), element('span', [card.name]), element('small', [facts])]),
      element('dl', list),
      ...(card.type === ALERT_TYPE ? others : [card]).filter(({ text }) => text).map(member),
    ],
    { open },
  );
}

function gridElement(): HTMLElement {
  const components = valuesOf('component');
  const cell = (platform: string, component: string): HTMLElement => {
    const count = faults.filter((fault) => fault.component === component && coveredBy(fault).includes(platform)).length;
    const onclick = (): void => showOnly({ platform, component, type: ALERT_TYPE });
    return count > 0
      ? element('td', [element('button', [String(count)], { onclick })])
      : element('td', ['gap'], { className: 'gap' });
  };
  const rows = valuesOf('platform').map((platform) =>
    element('tr', [element('th', [platform]), ...components.map((component) => cell(platform, component))]),
  );
  return rows.length > 0
    ? element('table', [
        element(
          'tr',
          ['', ...components].map((name) => element('th', [name])),
        ),
        ...rows,
      ])
    : element('p', ['There is no signature.']);
}

let latest = 0;

async function update(): Promise<void> {
  const turn = ++latest;
  const words = field('words').value.trim().toLowerCase();
  const lines = field('lines')
    .value.split('\n')
    .filter((line) => line.trim() !== '');
  const matched = new Set<string>();
  const skipped = new Set<string>();
  for (const { id, patterns } of lines.length > 0 ? faults : []) {
    for (const { source } of patterns) {
      const answer = source === undefined ? undefined : await matchesAny(source, lines);
      if (turn !== latest) return;
      if (answer !== false) (answer ? matched : skipped).add(id);
    }
  }
  const padded = words.replace(/(?<=^[a-z]+)\d+$/, (digits) => digits.padStart(6, '0'));
  const holdsWords = ({ id, name, description, tags, mnemonics, component }: Card): boolean =>
    id.toLowerCase().startsWith(words) ||
    id.toLowerCase() === padded ||
    [name, description, component, ...tags, ...mnemonics].some((text) => text.toLowerCase().includes(words));
  const fitsFacets = (card: Card): boolean =>
    Object.entries(FACETS).every(([name, of]) => field(name).value === '' || of(card).includes(field(name).value));
  const fitting = cards.filter(
    (card) => holdsWords(card) && fitsFacets(card) && (lines.length === 0 || matched.has(card.alert)),
  );
  // A fault has one row for all its files, unless one type of file is asked for.
  const shown = field('type').value ? fitting : [...new Set(fitting.map(rowOf))];
  const warning =
    skipped.size > 0
      ? ` A pattern of ${[...skipped].join(', ')} was skipped: it does not compile, or it timed out.`
      : '';
  byId('count').textContent =
    `${shown.length} of ${field('type').value ? cards.length : new Set(cards.map(rowOf)).size} shown.${warning}`;
  byId('cards').replaceChildren(
    ...shown.map((card) => cardElement(card, shown.length === 1 || (lines.length > 0 && card.type === ALERT_TYPE))),
  );
}

for (const name of Object.keys(FACETS))
  field(name).append(
    element('option', ['All'], { value: '' }),
    ...valuesOf(name).map((value) => element('option', [value], { value })),
  );
form.oninput = update;
form.onsubmit = (event) => event.preventDefault();
byId('grid').append(gridElement());
void update();
