import { describe, expect, test } from 'vitest';
import { ID } from '../../support/stores.ts';
import { Fixture, RELEASES, stateOf } from './fixture.ts';

describe.each(RELEASES)('the undo records of %s', (release) => {
  test.each([
    ['changed, created, deleted and binary files', 'undo-files'],
    ['an entry of the store', 'undo-note'],
    ['the index stages of a stopped merge', 'undo-merge'],
    ["git's settings", 'undo-config'],
  ])('restore %s exactly', (_what, name) => {
    const repo = new Fixture(release, name);
    const { earlier, head } = repo.facts;
    expect(repo.json('undo', '--list').undoable).toHaveLength(earlier.length);
    for (const state of earlier.toReversed()) {
      expect(stateOf(repo)).not.toEqual(state);
      expect(repo.tend('undo')).toMatchObject({ status: 0 });
      expect(stateOf(repo)).toEqual(state);
    }
    expect(repo.json('undo', '--list').undoable).toEqual([]);
    expect(repo.git('rev-parse', 'HEAD')).toBe(head);
  });

  test('take back only their own field of a note that has changed since', () => {
    const repo = new Fixture(release, 'undo-note');
    repo.rewrite((entries) => Object.assign(entries[ID].annotation, { assumptions: ['Prices are in cents.'] }));
    expect(repo.tend('undo')).toMatchObject({ status: 0 });
    expect(repo.note()).toEqual({ summary: 'Totals the cart.', assumptions: ['Prices are in cents.'] });
  });

  test('take back a committed change with a new commit', () => {
    const repo = new Fixture(release, 'undo-commit');
    expect(repo.tend('undo')).toMatchObject({ status: 0 });
    expect(stateOf(repo)).toEqual(repo.facts.earlier[0]);
    expect(repo.git('rev-parse', 'HEAD^')).toBe(repo.facts.head);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('let the next write roll back a change that was killed halfway', () => {
    const repo = new Fixture(release, 'undo-pending');
    const [{ files }] = repo.facts.earlier;
    expect(stateOf(repo).files).not.toEqual(files);
    expect(repo.tend('ia', 'start', '--customer', 'Shop')).toMatchObject({ status: 0 });
    expect(stateOf(repo).files).toEqual({ ...files, 'ia-config.yml': expect.any(String) });
  });
});
