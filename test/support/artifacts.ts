import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TestRepo } from './repo.ts';

export const BGP = 'intelligence-artifacts/AD000101-bgp-neighbor-shutdown-frr';
export const FS = `${BGP}/FS000101-BGP_NEIGHBOR_SHUTDOWN_FRR.yml`;
export const RAW = `${BGP}/RAW000101-BGP_NEIGHBOR_SHUTDOWN_FRR_REPAIR.yml`;
export const RG = `${BGP}/RG000101-bgp-neighbor-shutdown-frr.md`;
export const TESTS = `${BGP}/tests/RAW000101-BGP_NEIGHBOR_SHUTDOWN_FRR_REPAIR.tests.yml`;
export const PSU_LINE = 'Nov  2 09:30:17 edge-4 envmon[201]: %ENVMON-2-PSU_FAILED : Power supply 0/PM1 gives 0 volts';

/** The text of every file under a folder, by its path from there. */
export function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  return Object.fromEntries(
    paths.filter((path) => !path.startsWith('.git/')).map((path) => [path, readFileSync(join(folder, path), 'latin1')]),
  );
}

const latin1ToText = ([path, text]) => [path, Buffer.from(text, 'latin1').toString()];
export const NETWORK = Object.fromEntries(
  Object.entries(filesUnder(fileURLToPath(new URL('../../examples/network', import.meta.url)))).map(latin1ToText),
);

/** The demo's published groups, indexed and committed. */
export function networkRepo({ withDraft = false } = {}) {
  const repo = new TestRepo(
    Object.fromEntries(Object.entries(NETWORK).filter(([path]) => withDraft || !path.startsWith('ia-drafts'))),
  );
  repo.tend('ia', 'index');
  repo.commit({}, 'Index');
  return repo;
}

/** Fails if the text is not there, so that a test cannot pass on an edit that never happened. */
export function replaced(text, from, to) {
  const edited = text.replace(from, to);
  if (edited === text) throw new Error(`${from} is not in the text`);
  return edited;
}

export function edit(repo, file, from, to) {
  repo.write({ [file]: replaced(repo.read(file), from, to) });
}

/** Returns the text of the BGP group's tests with a draft's number, as a copy made by hand would have. */
export const unnumberedTests = (repo) => repo.read(TESTS).replace(/(raw_id: "?)RAW000101/, '$1RAW000000');
