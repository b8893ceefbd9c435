export const STORE = 'repovine.annots.json';
export const ID = 'mod:shop/src/total';

export function entry(annotation, day = 1, more = {}) {
  return {
    contentHash: '0000000000000000',
    ...(day > 1 && { pass: 2 }),
    updatedAt: `2026-03-0${day}T09:00:00.000Z`,
    annotation: { summary: 'Totals the cart.', ...annotation },
    ...more,
  };
}

/** The one-entry-a-line layout, written without the code under test. */
export function storeText(entries) {
  const lines = Object.keys(entries)
    .sort()
    .map((id) => `    ${JSON.stringify(id)}: ${JSON.stringify(entries[id])}`);
  return `{\n  "version": 1,\n  "annotations": ${lines.length > 0 ? `{\n${lines.join(',\n')}\n  }` : '{}'}\n}\n`;
}

/** Three versions of the files of a repository with one note. */
export function oneNote(base, ours, theirs) {
  const files = (annotation, day) => ({ [STORE]: storeText(annotation ? { [ID]: entry(annotation, day) } : {}) });
  return { base: files(base, 1), ours: files(ours, 2), theirs: files(theirs, 3) };
}

export function summaries(ours = 'Retries three times.', theirs = 'Retries with backoff.') {
  return oneNote({ summary: 'Retries once.' }, { summary: ours }, { summary: theirs });
}

/** The same, with a clashing summary for each id. */
export function clashes(ids) {
  const files = (word, day) => ({
    [STORE]: storeText(Object.fromEntries(ids.map((id) => [id, entry({ summary: `${word} ${id}` }, day)]))),
  });
  return { base: files('Old', 1), ours: files('Our', 2), theirs: files('Their', 3) };
}

/** An entry as repovine leaves it after a clash: the newer text live, both sides cut, and no base. */
export function markedByRepovine(ours, theirs) {
  const preview = (text) => (text.length > 160 ? `${text.slice(0, 159)}…` : text);
  const assumptions = [
    `[merge-review:summary:ours] ${preview(ours)}`,
    `[merge-review:summary:theirs] ${preview(theirs)}`,
  ];
  return entry({ summary: theirs, assumptions, patterns: ['merge-review:summary'] }, 4);
}
