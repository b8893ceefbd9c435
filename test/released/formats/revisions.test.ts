import { describe, expect, test } from 'vitest';
import { Fixture, RELEASES, stateOf } from './fixture.ts';

const GUIDE = 'intelligence-artifacts/AD000001-fan-slow/RG000001-fan-slow.md';
const ADDED_IN_DRAFT = 'A person added this line.';

const statesIn = (repo) => repo.json('ia', 'list').groups.map(({ state }) => state);

function expectToPublish(repo) {
  expect(statesIn(repo).sort()).toEqual(['published', 'revision']);
  expect(repo.read(GUIDE)).not.toContain(ADDED_IN_DRAFT);
  expect(repo.json('ia', 'publish', '--yes').published).toMatchObject([{ alert_def_id: 'AD000001' }]);
  expect(repo.read(GUIDE)).toContain(ADDED_IN_DRAFT);
}

describe.each(RELEASES)('a revision of %s', (release) => {
  test('is published under its number', () => {
    expectToPublish(new Fixture(release, 'revision'));
  });

  test('is refused once the published group has changed, until it is forced', () => {
    const repo = new Fixture(release, 'revision');
    repo.commit({ [GUIDE]: `${repo.read(GUIDE)}\nSomeone else published this line.\n` });
    const before = stateOf(repo);
    expect(repo.tend('ia', 'publish', '--yes')).toMatchObject({ status: 1 });
    expect(stateOf(repo)).toEqual(before);
    expect(repo.tend('ia', 'publish', '--yes', '--force')).toMatchObject({ status: 0 });
  });

  test('that was published is not listed, and can be published again after a reset', () => {
    const repo = new Fixture(release, 'revision-published');
    expect(statesIn(repo)).toEqual(['published']);
    repo.git('reset', '--hard');
    expectToPublish(repo);
  });
});
