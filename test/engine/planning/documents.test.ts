import { expect, test } from 'vitest';
import { Doc } from '../../../src/engine/planning/documents/doc.ts';
import { FORMATS, textWith } from '../../../src/engine/planning/documents/documents.ts';
import { withRequirementStatus } from '../../../src/engine/planning/documents/requirement-edits.ts';
import { dependenciesIn } from '../../../src/engine/planning/documents/roadmap.ts';
import { withPhaseStatus } from '../../../src/engine/planning/documents/roadmap-edits.ts';
import { SHOP } from '../../support/plans.ts';

const read = (name, text) => FORMATS[name].read(new Doc(text));
const NAMES = Object.keys(FORMATS);
const shop = (name) => SHOP[`${name.toUpperCase()}.md`];

test.each([
  ['Phase 1', ['1']],
  ['Phase 01, Phase 2.10', ['1', '2.10']],
  ['Phases 1–3', ['1', '2', '3']],
  ['Phase 2 (needs 3 of its parts). Phase 4 can wait', ['2']],
  ['None (can parallel with Phase 3)', []],
  ['Nothing (first phase)', []],
])('depends on %j', (text, keys) => expect(dependenciesIn(text)).toEqual(keys));

test('a phase is the union of its heading, its checklist line and its row', () => {
  const text = `# R
<details>

- [x] Phase 01: Old — shipped long ago (completed 2026-01-31)
</details>

- [ ] **Phase 2.10: Late** - from the list
<!-- ### Phase 7: Hidden -->
\`\`\`
### Phase 8: Code
\`\`\`

## PHASE 2.1: Urgent (INSERTED)
**goal:** Fix it,
and soon
**Dependencies**: Phase 1
**Requirements**: [A-01, LANG-V2-01, FR-1.2, REQ-09a]
**Success Criteria** (what must be TRUE):
    1. It works
       on two lines
Plans:
- [x] 02-01: no criterion

| Phase | Status |
|---|---|
| 2.1. Urgent | 🚧 In-Progress (half) |
| 2.10. Late | UAT Gap Closure |

| Phase | Days |
|---|---|
| 9 | 3 |
`;
  const none = { dependsOn: [], requirements: [], successCriteria: [] };
  expect(read('roadmap', text).phases).toEqual([
    { number: 1, name: 'Old', description: 'shipped long ago', status: 'complete', ...none },
    {
      number: 2.1,
      name: 'Urgent',
      description: 'Fix it, and soon',
      status: 'in_progress',
      dependsOn: [1],
      requirements: ['A-01', 'LANG-V2-01', 'FR-1.2', 'REQ-09a'],
      successCriteria: ['It works on two lines'],
    },
    { number: 2.1, label: '2.10', name: 'Late', description: 'from the list', status: 'not_started', ...none },
  ]);
});

const REQUIREMENTS = `# R

## Must have (v1)

- [ ] PAY-1: One
  - [x] **PAY-10:** Ten
- [ ] **API-01** — Range
- [ ] **API-02**: Range

## Traceability

| Status | Requirement | Phase |
|---|---|---|
| ✅ Done (mostly)  | PAY-10 | Phase 2: a \\| b |
| Pending | API-01 to API-02 | later |
`;

test('requirements are read in their other forms', () => {
  const { v1, traceability } = read('requirements', REQUIREMENTS);
  expect(v1).toEqual([
    {
      category: '',
      items: [
        ['PAY-1', 'One'],
        ['PAY-10', 'Ten'],
        ['API-01', 'Range'],
        ['API-02', 'Range'],
      ].map(([id, description]) => ({ id, description })),
    },
  ]);
  expect(traceability.map(Object.values)).toEqual([
    ['PAY-10', 2, 'complete'],
    ['API-01', null, 'pending'],
    ['API-02', null, 'pending'],
  ]);
});

test('a status changes wherever it is stated, and nothing else does', () => {
  const set = (id, status) => withRequirementStatus(new Doc(REQUIREMENTS), id, status, '3').text;
  expect(set('PAY-10', 'blocked')).toBe(REQUIREMENTS.replace('[x]', '[ ]').replace('✅ Done', 'Blocked'));
  expect(set('pay-1', 'complete')).toBe(REQUIREMENTS.replace('[ ] PAY-1', '[x] PAY-1'));
  expect(set('PAY-1', 'blocked')).toBe(`${REQUIREMENTS}| Blocked | PAY-1 | Phase 3 |\n`);
  expect(set('PAY-10', 'complete')).toBe(REQUIREMENTS);
  expect(() => set('API-02', 'complete')).toThrow('shares the row');
  expect(() => set('PAY-2', 'complete')).toThrow('there is no requirement');
});

test('a Status line is added only where a checkbox cannot say it', () => {
  const text =
    '- [ ] **Phase 1: A**\n- [ ] **Phase 10: B**\n\n### Phase 1: A\n**Goal**: G\n**Plans**: 2\n\n### Phase 10: B\n**Status**: `future`\n';
  const set = (phase, status) => withPhaseStatus(new Doc(text), phase, status).text;
  expect(set('01', 'complete')).toBe(text.replace('[ ]', '[x]'));
  expect(set(1, 'deferred')).toBe(text.replace('G\n', 'G\n**Status**: deferred\n'));
  expect(set(10, 'in_progress')).toBe(text.replace('future', 'in_progress'));
  expect(() => withPhaseStatus(new Doc(`${text}### Phase 1: Again\n`), 1, 'complete')).toThrow('more than one');
});

test.each(NAMES)('a new %s says what its model does, and an unchanged one keeps every byte', (name) => {
  const model = read(name, shop(name));
  expect(read(name, textWith(name, undefined, model, 'Shop'))).toEqual(model);
  expect(textWith(name, shop(name), model, 'Shop')).toBe(shop(name));
  expect(() => textWith(name, 'Only prose.\n', model, 'Shop')).toThrow('is not rewritten');
});

test.each([
  [
    'project',
    (model) => {
      model.requirements.active.splice(0, 1, 'Refund');
      model.context = 'New';
      model.keyDecisions.push({ decision: 'a | b', rationale: 'c', outcome: '' });
    },
    ['- [ ] Charge the right tax'],
  ],
  [
    'roadmap',
    (model) => {
      model.phases[1].successCriteria.push('Third');
      model.phases[2].dependsOn = [1, 2];
      model.phases.push({ ...model.phases[2], number: 2.5, name: 'Inserted', status: 'deferred' });
    },
    ['**Depends on**: Phase 2'],
  ],
  [
    'requirements',
    (model) => {
      model.v1[0].items[1].description = 'Stock';
      model.v2.push({ category: 'More', items: [{ id: 'X-1', description: 'Later' }] });
      model.traceability[4].status = 'blocked';
      model.outOfScope.push({ feature: 'F', reason: 'R' });
    },
    ['- [x] **CAT-02**: A customer sees what is in stock', '| BILL-01 | Phase 3 | Pending |'],
  ],
  [
    'architecture',
    (model) => {
      model.components[0].boundaries = 'Pure';
      model.components.push({ name: 'Tax', description: 'Rates', boundaries: '', dependsOn: [] });
      model.buildOrder = ['Cart'];
    },
    [],
  ],
])('a changed %s loses only the lines that it has to', (name, change, gone) => {
  const before = `${shop(name).replace('\n## ', '\n<!-- mine -->\n\n## Mine\n\nKeep  this.\n\n## ')}\n---\n*Last updated: once*\n`;
  const model = read(name, before);
  change(model);
  const after = textWith(name, before, model, 'Shop');
  expect(before.split('\n').filter((line) => !after.split('\n').includes(line))).toEqual(gone);
  expect(after.endsWith('\n\n---\n*Last updated: once*\n')).toBe(true);
  expect(textWith(name, after, model, 'Shop')).toBe(after);
});

/** The text after its model was read, changed and written. */
function rewritten(name, text, change) {
  const model = read(name, text);
  change(model);
  return textWith(name, text, model, 'Shop');
}

test("a new overview leaves the overview's subsections alone", () => {
  const text = '# R\n\n## Overview\n\nOld words.\n\n### Risks\n\nThe bank is slow.\n\n## Phases\n';
  expect(rewritten('roadmap', text, (model) => Object.assign(model, { overview: 'New words.' }))).toBe(
    text.replace('Old', 'New'),
  );
});

test('the notes under an item go with it when it is reworded or moved', () => {
  const [card, note] = ['- [x] Pay by card\n', '  - only Visa, says Ann\n'];
  const text = `# P\n\n## Requirements\n\n### Validated\n\n- ✓ Browse\n\n### Active\n\n${card}${note}- [ ] Refunds\n`;
  const to = (lists) => rewritten('project', text, (model) => Object.assign(model.requirements, lists));
  expect(to({ active: ['Pay by debit card', 'Refunds'] })).toBe(text.replace('by card', 'by debit card'));
  expect(to({ active: ['Refunds', 'Pay by card'] })).toContain(`- [ ] Refunds\n${card}${note}`);
  expect(to({ validated: ['Browse', 'Pay by card'], active: ['Refunds'] })).toContain(`- ✓ Pay by card\n${note}\n###`);
  expect(to({ active: ['Refunds'] })).toBe(text.replace(card + note, ''));
  expect(() => to({ active: ['Take plastic', 'Refunds'] })).toThrow('notes under "Pay by card"');
});

test('a changed row keeps its padding and the columns that the model lacks', () => {
  const text =
    '# P\n\n## Key Decisions\n\n| Decision | Who | Rationale | Outcome |\n|-|-|-|-|\n| SQLite   | Ann | a \\| b | Pending |\n';
  expect(rewritten('project', text, (model) => Object.assign(model.keyDecisions[0], { outcome: 'Good' }))).toBe(
    text.replace('Pending', 'Good'),
  );
});

test('a requirement keeps its tick and its notes when it moves, or gets a neighbour', () => {
  const item = '- [x] **A-01**: Pay\n  - only Visa\n';
  const text = `# R\n\n## v1 Requirements\n\n### Buying\n\n${item}\n## v2 Requirements\n`;
  expect(rewritten('requirements', text, (model) => Object.assign(model.v1[0], { category: 'Paying' }))).toContain(
    `### Paying\n\n${item}`,
  );
  expect(rewritten('requirements', text, (model) => model.v1[0].items.push({ id: 'A-02', description: 'Go' }))).toBe(
    text.replace(item, `${item}- [ ] **A-02**: Go\n`),
  );
});

test('a change to the traceability table leaves its other rows and cells as they are', () => {
  const text = `# R\n\n## Traceability\n\n| Requirement | Phase | Status | Proof |\n|-|-|-|-|
| **A-01** (card) | Phase 2.10 | Done (by Ann) | a.test |\n| B-01 to B-03 | Phase 1 | Pending | b.test |\n`;
  const added = { requirement: 'C-01', phase: 3, status: 'pending' };
  expect(rewritten('requirements', text, (model) => model.traceability.push(added))).toBe(
    `${text}| C-01 | Phase 3 | Pending |  |\n`,
  );
  expect(rewritten('requirements', text, (model) => Object.assign(model.traceability[0], { phase: 4 }))).toBe(
    text.replace('2.10', '4'),
  );
});

test('a new phase goes after the notes of the one before, and a dependency on 2.10 stays one', () => {
  const text = '# R\n\n## Phases\n\n- [ ] **Phase 3: A**\n  - ask Ann\n\n### Phase 3: A\n**Depends on**: Phase 2.10\n';
  const written = rewritten('roadmap', text, ({ phases }) => {
    phases.push({ ...phases[0], number: 4, name: 'B', dependsOn: [] });
    phases[0].dependsOn.push(1);
  });
  expect(written).toContain('  - ask Ann\n- [ ] **Phase 4: B**');
  expect(written).toContain('Phase 2.10, Phase 1');
});

test.each([
  ['In progress — waiting for the bank', 'Complete — waiting for the bank'],
  ['🚧 In progress (Ann gave a 👍)', 'Complete (Ann gave a 👍)'],
  ['Stuck (see the notes)', 'complete (see the notes)'],
  ['Stuck — see the notes', 'complete — see the notes'],
])('a status change keeps the remark in %j', (before, after) => {
  const text = (status) => `### Phase 1: A\n**Status**: ${status}\n`;
  expect(withPhaseStatus(new Doc(text(before)), 1, 'complete').text).toBe(text(after));
});
