import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeCanonicalFiles } from '../../../src/engine/annotations/driver/fast-merge.ts';
import { parseVersions } from '../../../src/engine/annotations/merge/inputs.ts';
import { countClashes, mergeStores } from '../../../src/engine/annotations/merge/store.ts';
import { mapTrio } from '../../../src/engine/annotations/merge/three-way.ts';
import { combinationFor, combinedValue } from '../../../src/engine/annotations/review/combine.ts';
import { asProse, fromProse, notationToEdit } from '../../../src/engine/annotations/review/prose.ts';
import { reviewsIn } from '../../../src/engine/annotations/review/review.ts';
import { isCanonical } from '../../../src/engine/annotations/store/canonical-line.ts';
import { parseStore } from '../../../src/engine/annotations/store/parse.ts';
import { entryProblem } from '../../../src/engine/annotations/store/schema.ts';
import { entryText, serializeStore } from '../../../src/engine/annotations/store/store.ts';
import { runsOf } from '../../support/runs.ts';
import { entry, storeText } from '../../support/stores.ts';

const RUNS = { seed: 20260301, numRuns: runsOf(1500) };
const LISTS = ['risks', 'assumptions', 'patterns', 'invariants'];
const IDS = ['mod:a', 'mod:b', 'mod:c'];

// Every text is made of atoms such as `<ours3>`, so that each edit can be traced to the result.
const step = fc.record({
  id: fc.constantFrom(...IDS),
  action: fc.constantFrom(
    'summary',
    'add',
    'add',
    'remove',
    'reword',
    'replace',
    'swap',
    'setKey',
    'dropKey',
    'dropField',
    'unknown',
    'delete',
  ),
  list: fc.constantFrom(...LISTS),
  at: fc.nat(3),
  day: fc.integer({ min: 2, max: 3 }),
});
const steps = fc.array(step, { maxLength: 10 });

function applied(start, edits, author) {
  const entries = structuredClone(start);
  for (const [count, { id, action, list, at, day }] of edits.entries()) {
    const atom = `<${author}${count}>`;
    const note = entries[id]?.annotation ?? { summary: `<${author}New${count}>` };
    const items = note[list] ?? [];
    const index = at % (items.length || 1);
    const changes = {
      summary: () => ({ summary: atom }),
      add: () => ({ [list]: items.toSpliced(at, 0, atom) }),
      remove: () => ({ [list]: items.toSpliced(index, 1) }),
      reword: () => ({ [list]: items.toSpliced(index, 1, `${items[index] ?? ''} ${atom}`) }),
      replace: () => ({ [list]: items.toSpliced(index, 1, atom) }),
      swap: () => ({ [list]: items.toReversed() }),
      setKey: () => ({ keyExports: { ...note.keyExports, [`k${at}`]: atom } }),
      dropKey: () => ({ keyExports: { ...note.keyExports, [`k${at}`]: undefined } }),
      dropField: () => ({ [list]: undefined }),
      unknown: () => ({ extra: { ...note.extra, [`k${at}`]: { deep: atom } } }),
    };
    if (action === 'delete') delete entries[id];
    else
      entries[id] = JSON.parse(
        JSON.stringify(entry({ ...note, ...changes[action]() }, day, { contentHash: `hash${at}` })),
      );
  }
  return entries;
}

const histories = fc
  .tuple(fc.array(step, { minLength: 5, maxLength: 30, size: 'max' }), steps, steps)
  .map(([first, ours, theirs]) => {
    const base = applied({}, first, 'base');
    return {
      base: storeText(base),
      ours: storeText(applied(base, ours, 'ours')),
      theirs: storeText(applied(base, theirs, 'theirs')),
    };
  });

const merge = (texts) => mergeStores(parseVersions(texts, 'store').versions).store;
const atomsOf = (text) => text.match(/<\w+>/g) ?? [];
const reviewsOf = (store) => [...store.entries].sort().flatMap(([id, text]) => reviewsIn(id, text));

test("no side's edit is lost, and the result is valid", () => {
  fc.assert(
    fc.property(histories, (texts) => {
      const result = serializeStore(merge(texts));
      for (const atom of atomsOf(texts.ours + texts.theirs))
        if (!atom.startsWith('<base')) expect(result).toContain(atom);
      for (const [id, value] of Object.entries(JSON.parse(result).annotations))
        expect(entryProblem(id, value)).toBeUndefined();
    }),
    RUNS,
  );
});

test('what both sides kept is kept', () => {
  fc.assert(
    fc.property(histories, (texts) => {
      const result = serializeStore(merge(texts));
      for (const atom of atomsOf(texts.ours)) if (texts.theirs.includes(atom)) expect(result).toContain(atom);
    }),
    RUNS,
  );
});

test('no deletion returns without a review', () => {
  fc.assert(
    fc.property(histories, (texts) => {
      const unasked = [...merge(texts).entries].flatMap(([id, text]) => {
        const asked = reviewsIn(id, text).map(({ field }) => field.split('.')[0]);
        const fields = asked.includes('*') ? [] : Object.entries(JSON.parse(text).annotation);
        return fields.flatMap(([field, value]) => (asked.includes(field) ? [] : value));
      });
      const said = JSON.stringify(unasked.filter((value) => !String(value).startsWith('[merge-review:')));
      for (const atom of atomsOf(texts.base))
        if (!texts.ours.includes(atom) || !texts.theirs.includes(atom)) expect(said).not.toContain(atom);
    }),
    RUNS,
  );
});

test('swapping the sides only swaps the labels', () => {
  const withLabels = (store, first, second) => ({
    live: serializeStore(store).replace(/"\[merge-review:(?:[^"\\]|\\.)*"/g, ''),
    reviews: reviewsOf(store).map((review) => [
      review.nodeId,
      review.field,
      review.base,
      review[first],
      review[second],
    ]),
  });
  fc.assert(
    fc.property(histories, ({ base, ours, theirs }) => {
      const swapped = merge({ base, ours: theirs, theirs: ours });
      expect(withLabels(swapped, 'theirs', 'ours')).toEqual(
        withLabels(merge({ base, ours, theirs }), 'ours', 'theirs'),
      );
    }),
    RUNS,
  );
});

test('merging a file with itself, or with its base, changes nothing', () => {
  fc.assert(
    fc.property(histories, (texts) => {
      const { base } = texts;
      const text = serializeStore(merge(texts));
      expect(serializeStore(merge({ base, ours: text, theirs: text }))).toBe(text);
      expect(serializeStore(merge({ base, ours: base, theirs: text }))).toBe(text);
    }),
    RUNS,
  );
});

test('a combination does not depend on the order of choosing, and holds a shared item once', () => {
  const list = fc.shuffledSubarray(['a', 'b', 'c', 'd', 'e'], { minLength: 1 });
  fc.assert(
    fc.property(list, list, fc.shuffledSubarray([0, 1, 2, 3, 4]), (ours, theirs, taken) => {
      const combine = (first, second) =>
        combinationFor({ field: 'risks', ours: { value: first }, theirs: { value: second } });
      const combination = combine(ours, theirs);
      expect(combination.parts.map(({ value }) => value).sort()).toEqual([...new Set([...ours, ...theirs])].sort());
      expect(combinedValue(combination, taken)).toEqual(combinedValue(combine(theirs, ours), taken.toSorted()));
    }),
    RUNS,
  );
});

const awkward = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 6 }),
  fc.constantFrom('9', '10', 'a', 'b', '__proto__', '","', 'a: b', '- a', ' a', '[local] a'),
);
const awkwardMap = fc.array(fc.tuple(awkward, awkward), { maxLength: 3 });

test('a line is called canonical exactly when writing it gives the same bytes', () => {
  const mapText = (pairs) => `{${pairs.map((pair) => pair.map((text) => JSON.stringify(text)).join(':'))}}`;
  fc.assert(
    fc.property(
      awkward,
      awkwardMap,
      awkwardMap,
      fc.constantFrom('', '"pass":1,', '"pass":10,', '"pass":2.0,'),
      (text, exports, imports, pass) => {
        const note = `{"summary":${JSON.stringify(text)},"keyExports":${mapText(exports)}}`;
        const line = `{"contentHash":"0",${pass}"updatedAt":"0","annotation":${note},"importBaseline":${mapText(imports)}}`;
        expect(isCanonical('mod:a', line)).toBe(entryText('mod:a', JSON.parse(line)) === line);
      },
    ),
    { ...RUNS, numRuns: runsOf(10_000) },
  );
});

test('any JSON comes through reading and writing', () => {
  fc.assert(
    fc.property(fc.dictionary(awkward, fc.jsonValue()), (annotations) => {
      const text = JSON.stringify({ version: 1, annotations });
      expect(JSON.parse(serializeStore(parseStore(text, 'store')))).toEqual(JSON.parse(text));
    }),
    RUNS,
  );
});

test('a list or a map that is opened for editing comes back unchanged', () => {
  const risks = fc.array(
    fc.oneof(
      awkward,
      awkward.map((text) => ({ text, scope: 'boundary' })),
    ),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(fc.oneof(risks, awkwardMap.map(Object.fromEntries)), (value) => {
      const notation = notationToEdit('risks', value);
      expect(fromProse('risks', asProse(value, notation), notation)).toEqual(value);
    }),
    RUNS,
  );
});

test("the driver's walk in step gives the bytes of the full merge, or leaves the texts to it", () => {
  const damages = [
    (line) => line,
    (line) => `${line}\n${line}`,
    (line) => line.replace(/,$/, ''),
    (line) => line.replace('mod:', 'mod:z'),
    (line) => line.replace('{"', '{ "'),
    (line) => line.replace('"summary"', '"n":12345678901234567890,$&'),
    (line) => `${line}\r`,
  ];
  const damaged = fc.record({
    damage: fc.constantFrom(...damages),
    at: fc.integer({ min: 3, max: 5 }),
    of: fc.subarray(['base', 'ours', 'theirs']),
  });
  let walked = 0;
  fc.assert(
    fc.property(histories, damaged, (given, { damage, at, of }) => {
      const spoil = (text) =>
        text
          .split('\n')
          .map((line, nth) => (nth === at ? damage(line) : line))
          .join('\n');
      const texts = mapTrio(given, (text) => serializeStore(parseStore(text, 'store')));
      for (const side of of) texts[side] = spoil(texts[side]);
      const merged = mergeCanonicalFiles(mapTrio(texts, (text) => Buffer.from(text)));
      const result = merged && { text: merged.bytes.toString(), reviews: merged.reviews };
      if (!result) return;
      const full = mergeStores(parseVersions(texts, 'store').versions);
      expect(result).toEqual({ text: serializeStore(full.store), reviews: countClashes(full) });
      walked++;
    }),
    { ...RUNS, numRuns: runsOf(4000) },
  );
  expect(walked).toBeGreaterThan(runsOf(1000));
});

test('long runs of shared entries are walked to the same result, wherever the edits fall', () => {
  const entry = (summary) => ({ contentHash: 'a', updatedAt: '2026-01-01T00:00:00.000Z', annotation: { summary } });
  const edits = fc.array(fc.tuple(fc.nat(70), fc.option(fc.constantFrom('Changed.', 'Geändert, „so“.'))), {
    maxLength: 4,
  });
  const textWith = (changes) => {
    const entries = new Map(Array.from({ length: 60 }, (_, at) => [`mod:é${at}`, entry(`Número ${at}.`)]));
    for (const [at, summary] of changes) {
      if (summary) entries.set(`mod:é${at}`, entry(summary));
      else entries.delete(`mod:é${at}`);
    }
    return serializeStore(
      parseStore(JSON.stringify({ version: 1, annotations: Object.fromEntries(entries) }), 'store'),
    );
  };
  fc.assert(
    fc.property(edits, edits, (ours, theirs) => {
      const texts = mapTrio({ base: [], ours, theirs }, textWith);
      const merged = mergeCanonicalFiles(mapTrio(texts, (text) => Buffer.from(text)));
      expect(merged.bytes.toString()).toBe(serializeStore(mergeStores(parseVersions(texts, 'store').versions).store));
    }),
    RUNS,
  );
});
