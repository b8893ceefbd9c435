import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseStore } from '../../src/engine/annotations/store/parse.ts';
import { serializeStore } from '../../src/engine/annotations/store/store.ts';
import { hashText } from '../../src/engine/graph/hash.ts';
import { stopped, TestRepo } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';
import { STORE, storeText } from '../support/stores.ts';

const read = (name) => readFileSync(join(process.env.TEND_CORPUS, 'annotations', `${name}.annots.json`), 'utf8');
const [excerpt, legacy] = [read('repovine-self-excerpt'), read('frozen-consumer')];
const entries = JSON.parse(excerpt).annotations;

test("repovine's own output comes back byte for byte", () => {
  expect(serializeStore(parseStore(excerpt, STORE))).toBe(excerpt);
});

test('a legacy layout is rewritten in the canonical form', () => {
  const repo = new TestRepo({ [STORE]: legacy });
  expect(repo.json('annotations', 'merge').merge.status).toBe('normalized');
  expect([Buffer.byteLength(repo.read()), hashText(repo.read())]).toEqual([5048, 'a0baa884eb558c6a']);
});

test('real stores give no finding, except that their source files are not here', () => {
  for (const text of [excerpt, legacy]) {
    const { findings } = new TestRepo({ [STORE]: text }).json('check');
    expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(['orphan-note']));
  }
});

test('a real store, edited on two branches, is settled in the screen with every other entry intact', async () => {
  const [first, contested, neighbour] = Object.keys(entries).slice(1);
  const edited = (suffixes) => {
    const copy = structuredClone(entries);
    for (const [id, suffix] of Object.entries(suffixes)) copy[id].annotation.summary += suffix;
    return storeText(copy);
  };
  const repo = stopped({
    base: { [STORE]: excerpt },
    ours: { [STORE]: edited({ [first]: ' Checked on main.', [contested]: ' Frozen until spring.' }) },
    theirs: { [STORE]: edited({ [contested]: ' Rewritten weekly.', [neighbour]: ' Checked on topic.' }) },
  });
  expect(repo.git('status', '--short')).toBe(`UU ${STORE}`);

  const screen = await openTend(repo, { columns: 80, rows: 24 });
  expect(screen.text()).toContain('1 field to review');
  expect(screen.markedIn('ours')).toBe('Frozen until spring');
  await screen.act('o', 'Press s');
  await screen.act('s', 'Commit the merge?');
  await screen.act('y', 'The merge is done');

  const expected = edited({
    [first]: ' Checked on main.',
    [contested]: ' Frozen until spring.',
    [neighbour]: ' Checked on topic.',
  });
  const otherLines = (text) => text.split('\n').filter((line) => !line.startsWith(`    "${contested}":`));
  expect(otherLines(repo.read())).toEqual(otherLines(expected));
  expect(repo.note(contested)).toEqual(JSON.parse(expected).annotations[contested].annotation);
  expect(repo.git('status', '--short')).toBe('');
});
