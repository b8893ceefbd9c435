import { expect, test } from 'vitest';
import { spawnTend } from '../support/repo.ts';
import { demoRepo } from '../support/workload.ts';

const SIGNATURE = 'intelligence-artifacts/AD000102-port-flap-low-light/FS000102-PORT_FLAP_LOW_LIGHT.yml';
const ROADMAP = '.ciagent/shop/ROADMAP.md';
const withCr = (text) => text.replaceAll('\n', '\r');

test('files whose lines end in CR alone read the same, and keep that ending [soak]', () => {
  const repo = demoRepo();
  const commands = [
    ['plan', 'show'],
    ['ia', 'scan', 'samples/network.log'],
    ['kb', 'context', '--alert', 'AD000101', '--device', 'edge-1', '--at', '2026-12-01T10:00:00Z'],
  ];
  const results = () => commands.map((args) => repo.tend(...args));
  const before = results();
  for (const file of [ROADMAP, SIGNATURE, 'tend.config.yml', 'kb/wiki/business-rules/Severity Levels.md'])
    repo.write({ [file]: withCr(repo.read(file)).replace('via: simulated', 'via: Simulated') });
  expect(results()).toEqual(before);
  expect(repo.tend('plan', 'set', 'phase', '2', 'complete').status).toBe(0);
  expect(repo.read(ROADMAP)).not.toContain('\n');

  repo.write({ 'cr.log': withCr(repo.read('samples/network.log')) });
  expect(repo.tend('ia', 'scan', 'cr.log').stderr).toContain('its lines end in CR alone');
});

test('what pasting leaves in a file is named [soak]', () => {
  const repo = demoRepo();
  for (const [file, text, cause] of [
    ['tend.config.yml', '```yaml\nversion: 1\n```\n', 'a Markdown code fence'],
    ['tend.config.yml', 'version:\u00A01\nfaults: {}\n', 'a no-break space'],
    ['.ciagent/config.json', '```json\n{}\n```\n', 'a Markdown code fence'],
  ]) {
    repo.write({ [file]: text });
    expect(repo.json('check').findings.find((finding) => finding.file === file).message).toContain(cause);
  }
});

test('variables that mean something to a library of ours do not reach the output [soak]', () => {
  const { stdout } = spawnTend(demoRepo().root, ['ia', 'list', '--json'], { LOG_STREAM: 'app', LOG_TOKENS: '1' });
  expect(JSON.parse(stdout).groups).toHaveLength(3);
});
