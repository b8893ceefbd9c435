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
