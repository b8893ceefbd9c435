import { expect, test } from 'vitest';
import { openRepo } from '../../src/base/git/repo.ts';
import { THIS_PROCESS } from '../../src/base/processes.ts';
import { diagnoseRelays } from '../../src/fault/relay/diagnose.ts';
import { TestRepo } from '../support/repo.ts';

test.each([
  [true, '', true],
  [true, 'faults: {protect_status: true}', false],
  [false, '', false],
])(
  'with a public relay (%s) and the settings "%s", the doctor advises closing the status: %s',
  async (isPublic, settings, advises) => {
    const folder = new TestRepo({ 'tend.config.yml': settings });
    folder.write({
      '.git/tend/faults/relays/1.json': JSON.stringify({
        version: 1,
        ...THIS_PROCESS,
        url: 'http://127.0.0.1:1',
        isPublic,
      }),
    });
    const rules = diagnoseRelays(await openRepo(folder.root)).map(({ rule }) => rule);
    expect(rules).toEqual(advises ? ['relay', 'open-status'] : ['relay']);
  },
);
