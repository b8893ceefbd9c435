import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cache } from '../../src/base/cache.ts';
import { openRepo } from '../../src/base/git/repo.ts';
import { readSystemItems } from '../../src/workspace/inbox.ts';
import { SYSTEMS } from '../../src/workspace/systems.ts';
import { TestRepo } from '../support/repo.ts';
import { demoRepo } from '../support/workload.ts';

const GROUP = 'intelligence-artifacts/AD000102-port-flap-low-light';
const cacheOf = ({ root }) => join(root, '.git/tend/cache');

test('a result is computed again only when the content of its files, or the version, has changed, or the cache is damaged', async () => {
  const folder = new TestRepo({ 'notes/a.md': 'one' });
  const repo = await openRepo(folder.root);
  let computed = 0;
  const get = async () => {
    const cache = new Cache(repo, 'test');
    const value = await cache.get('notes', { paths: [join(repo.root, 'notes')] }, () => ++computed);
    await cache.save();
    return value;
  };
  const file = join(cacheOf(folder), 'test.json');
  const steps = [
    () => {},
    () => folder.write({ 'notes/a.md': 'one' }),
    () => folder.write({ 'notes/a.md': 'two' }),
    () => folder.write({ 'notes/.hidden/b.md': '' }),
    () => symlinkSync('nowhere.md', join(repo.root, 'notes/c.md')),
    () => {
      renameSync(join(repo.root, 'notes/a.md'), join(repo.root, 'a.md'));
      symlinkSync('../a.md', join(repo.root, 'notes/a.md'));
    },
    () => writeFileSync(file, readFileSync(file, 'utf8').replace('"version":"', '"version":"other')),
    () => writeFileSync(file, '{"vers'),
    () => writeFileSync(file, readFileSync(file, 'utf8').replace('"value":7', '"value":0')),
  ];
  const values = [];
  for (const step of steps) {
    step();
    values.push(await get());
  }
  expect(values).toEqual([1, 1, 2, 3, 4, 5, 6, 7, 8]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

/** Each edit takes the demo, one of its files, and a number. */
const EDITS = [
  (_repo, path) => rmSync(path),
  (_repo, path, at) => {
    const lines = readFileSync(path, 'utf8').split('\n');
    writeFileSync(path, lines.toSpliced(at % lines.length, 1).join('\n'));
  },
  (_repo, path) => writeFileSync(path, readFileSync(path, 'utf8').replace('down', 'dawn')),
  (_repo, path, at) => appendFileSync(path, `\n[[Gone ${at}]]: [\n`),
  ({ root }, _path, at) =>
    cpSync(join(root, GROUP), join(root, at % 2 ? 'ia-drafts' : 'intelligence-artifacts', `AD000102-copy-${at}`), {
      recursive: true,
    }),
  (repo) => repo.git('checkout', '--', '.'),
  (repo, _path, at) => repo.tend('plan', 'record', 'escalation', `Question ${at}?`),
  (repo) => repo.tend('ia', 'index'),
];

test('after random edits, the cached inbox and scan equal fresh ones [soak]', async () => {
  const demo = demoRepo();
  const repo = await openRepo(demo.root);
  const folders = ['intelligence-artifacts', 'intelligence-artifacts', 'ia-drafts', 'kb', '.ciagent'];
  const edits = fc.sample(fc.tuple(fc.constantFrom(...EDITS), fc.constantFrom(...folders), fc.nat()), {
    seed: 1,
    numRuns: 40,
  });
  const scan = () => demo.json('ia', 'scan', 'samples/network.log');
  const seen = new Set();
  for (const [edit, folder, at] of edits) {
    const files = readdirSync(join(demo.root, folder), { recursive: true }).filter((name) =>
      /\.(yml|md|json)$/.test(name),
    );
    edit(demo, join(demo.root, folder, files.sort()[at % files.length]), at);
    const watches = SYSTEMS.flatMap(({ watch }) => (watch?.stamp(watch.paths(repo), repo) ? watch : []));
    const fresh = (await Promise.all(watches.map((watch) => watch.read(repo)))).flatMap(({ items }) => items);
    expect(await readSystemItems(repo, false)).toEqual(fresh);
    seen.add(JSON.stringify(fresh));
    const cached = scan();
    rmSync(join(cacheOf(demo), 'signatures.json'), { force: true });
    expect(cached).toEqual(scan());
  }
  expect(seen.size).toBeGreaterThan(15);
}, 180_000);

test('a group whose tests use a workflow outside it follows that workflow [soak]', async () => {
  const demo = demoRepo();
  const name = 'RAW000102-PORT_FLAP_LOW_LIGHT_REPAIR';
  const bundle = `${GROUP}/tests/${name}.tests.yml`;
  demo.write({
    'shared/repair.yml': demo.read(`${GROUP}/${name}.yml`),
    [bundle]: demo.read(bundle).replace(/^raw_path:.*/m, 'raw_path: shared/repair.yml'),
  });
  const errors = () => demo.json('status').items.find(({ title }) => title.includes('published artifacts'))?.title;
  const before = errors();
  demo.write({ 'shared/repair.yml': 'broken: [' });
  expect(errors()).not.toBe(before);
});

test('--read-only writes no cache, and a note on an old session shows in the cached list [soak]', () => {
  const demo = demoRepo();
  rmSync(cacheOf(demo), { recursive: true, force: true });
  demo.tend('--read-only', 'status');
  expect(existsSync(cacheOf(demo))).toBe(false);

  demo.tend('fault', 'run', 'alerts/bgp-shutdown.json', '--var', 'vrf_name=blue');
  const [{ id }] = demo.json('fault', 'list').sessions;
  demo.tend('fault', 'ack', id);
  expect(demo.json('fault', 'list').sessions).toMatchObject([{ acknowledged: true, notes: [] }]);
  expect(readFileSync(join(cacheOf(demo), 'sessions.json'), 'utf8')).toContain(id);
  demo.tend('fault', 'note', id, 'Seen.');
  expect(demo.json('fault', 'list').sessions).toMatchObject([{ notes: [{ text: 'Seen.' }] }]);
});

test('a history that git could not read is an error, and is not kept [soak]', () => {
  const demo = demoRepo();
  rmSync(cacheOf(demo), { recursive: true, force: true });
  const object = demo.path(`.git/objects/${demo.git('rev-parse', 'HEAD~1').trim().replace(/^../, '$&/')}`);
  renameSync(object, `${object}.away`);
  expect(demo.tend('plan', 'show').stderr).toContain('git log failed');
  demo.tend('status');
  renameSync(`${object}.away`, object);
  expect(demo.tend('status').stdout).toContain('E-001 asks');
});
