import { edit, FS, PSU_LINE, TESTS, unnumberedTests } from '../../../support/artifacts.ts';
import { ALERT, SETTINGS } from '../../../support/faults.ts';
import { cleanDemo } from '../demo.ts';

const REVISED = 'ia-drafts/AD000102-port-flap-low-light/RAW000102-PORT_FLAP_LOW_LIGHT_REPAIR.yml';

async function reading(record) {
  const repo = await cleanDemo();
  const run = record.in(repo);
  await run('ia list', 'the demo');
  await run('ia show', 'a published group', 'AD000101');
  await run('ia show', 'a draft', 'fan-slow');
  await run('ia show', 'no such group', 'AD000999');
  await run('ia validate', 'no error', 'intelligence-artifacts');
  await run('ia test', 'all pass');
  await run('ia test', 'one fails', 'ia-drafts');
  await run('ia match', 'an id', '--id', 'AD000101');
  await run('ia match', 'a line', JSON.parse(repo.read(ALERT)).result._raw);
  await run('ia match', 'no group', PSU_LINE);
  await run('ia scan', 'a fault is open', 'samples/network.log');
  await run('ia mine', 'a log', 'samples/network.log', '--assign');
  await run('ia test', 'no mutant survives', 'AD000101', '--mutate');
  repo.write({ 'output.txt': 'BGP state = Idle\n' });
  await run('ia try', 'an output', 'AD000101', '1', 'output.txt');
  repo.write({ 'quiet.log': `${PSU_LINE}\n` });
  await run('ia scan', 'no fault', 'quiet.log');
  await run('ia scan', 'no such file', 'nowhere.log');
  record.exit('ia schema', 'a kind', (await repo.run('ia', 'schema', 'fs', '--json')).status);

  repo.write({ 'ia-config.yml': 'rules: {allowed_values: {severity: [MINOR]}}\n' });
  await run('ia validate', 'a warning', 'intelligence-artifacts');
  await run('ia validate', 'a warning with --strict', 'intelligence-artifacts', '--strict');
  repo.write({ [TESTS]: unnumberedTests(repo) });
  await run('ia show', 'a published group', 'AD000101');
  edit(repo, FS, "value: '%ADJCHANGE", "value: '(%ADJCHANGE");
  await run('ia match', 'a signature is left out', PSU_LINE);
  await run('ia validate', 'an error');
  await run('ia scan', 'a signature is left out', 'quiet.log');
}

async function drafting(record) {
  const repo = await cleanDemo();
  const run = record.in(repo);
  await run('ia start', 'the demo');
  await run('ia research', 'an issue', 'fan', 'noise', '--line', PSU_LINE);
  await run('ia publish', 'a test fails', 'fan-slow', '--yes');
  await run('ia accept', 'a failing test', 'fan-slow', 'still_slow', '--yes');
  await run('ia publish', 'not approved', 'fan-slow');
  await run('ia publish', 'approved', 'fan-slow', '--yes');
  await run('ia new', 'a line', PSU_LINE, '--name', 'PSU');
  await run('ia add', 'a step', 'step', 'psu');
  await run('ia add', 'tests', 'tests', 'psu');
  await run('ia optimize', 'a guide with gaps', 'psu');
  await run('ia fill', 'a guide with gaps', 'psu', '--yes');
  await run('ia index', 'the demo');
  await run('ia explore', 'the demo');
  const settings = repo.read(SETTINGS);
  repo.write({ [SETTINGS]: null });
  await run('ia test', 'a mutant survives', 'AD000101', '--mutate');
  repo.write({ [SETTINGS]: settings });

  await repo.run('fault', 'run', ALERT, '--var', 'vrf_name=blue');
  await run('ia capture', 'a finished session', 'edge-1', '--yes');
  await run('ia revise', 'a published group', 'AD000102');
  const withModel = record.withModel(repo, { [REVISED]: `${repo.read(REVISED)}# It follows the guide.\n` });
  await withModel('ia derive', 'approved', 'AD000102', '--yes');
  repo.write({ [REVISED]: repo.read(REVISED).replaceAll('show controllers', 'show optics') });
  await run('ia accept', 'an output is still to be filled in', 'AD000102', 'cleaning_helps', '--yes');
  await run('ia list', 'a revision');
}

export const ia = (record) => Promise.all([reading(record), drafting(record)]);
