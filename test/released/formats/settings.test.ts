// The section `factory` and the model are put to use in factory.test.ts.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { edit } from '../../support/artifacts.ts';
import { frr, PASSWORD, startRouter } from '../../support/router.ts';
import { Fixture, RELEASES, withRunners } from './fixture.ts';

const SETTINGS = 'tend.config.yml';

describe.each(RELEASES)('the settings of %s', (release) => {
  test('give the level of an alert', () => {
    const repo = new Fixture(release, 'settings');
    expect(repo.json('kb', 'context', '--alert', 'AD000001', '--device', 'edge-1')).toMatchObject({
      kb_sev_level: 'SEV-2',
    });
  });

  test('keep every key and comment when a device is added', () => {
    const repo = new Fixture(release, 'settings');
    const before = repo.read(SETTINGS);
    expect(repo.tend('fault', 'device', 'add', 'lab-2', '--via', 'simulated')).toMatchObject({ status: 0 });
    expect(parse(repo.read(SETTINGS))).toMatchObject(parse(before));
    expect(parse(repo.read(SETTINGS)).devices['lab-2']).toMatchObject({ via: 'simulated' });
    expect(repo.read(SETTINGS)).toContain(/#.*/.exec(before)[0]);
  });

  test('log in to a recorded device', async () => {
    const repo = withRunners(new Fixture(release, 'settings'));
    const router = await startRouter(frr());
    // The router has another port and another key each time that it starts.
    edit(repo, SETTINGS, /port: \d+/, `port: ${router.port}`);
    edit(repo, SETTINGS, /SHA256:\S+/, router.fingerprint);
    const { stdout } = await repo.start(['doctor', '--json'], { TEND_DEVICE_EDGE: PASSWORD }).done;
    expect(JSON.parse(stdout).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(router.logins).toBe(1);
  });
});
