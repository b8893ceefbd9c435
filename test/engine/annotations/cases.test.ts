import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { plainText } from '../../../src/base/text.ts';
import { parseConflicted, parseVersions } from '../../../src/engine/annotations/merge/inputs.ts';
import { mergeStores } from '../../../src/engine/annotations/merge/store.ts';
import { serializeStore } from '../../../src/engine/annotations/store/store.ts';
import { temporaryFolder } from '../../support/repo.ts';

const CASES = new URL('cases/', import.meta.url);
const VERSIONS = ['base', 'ours', 'theirs'];

const versionsOf = (texts) => parseVersions(texts, 'store').versions;
const merged = (versions) => serializeStore(mergeStores(versions).store);

describe.each(readdirSync(CASES))('%s', (name) => {
  const read = (file) => readFileSync(new URL(`${name}/${file}.json`, CASES), 'utf8');
  const textsAs = (change = (text) => text) =>
    Object.fromEntries(VERSIONS.map((version) => [version, change(read(version))]));
  const expected = read('expected');

  test('from three files, in any layout', () => {
    expect(merged(versionsOf(textsAs()))).toBe(expected);
    const asSavedOnWindows = (text) => `\uFEFF${JSON.stringify(JSON.parse(text), null, 2).replaceAll('\n', '\r\n')}`;
    expect(merged(versionsOf(textsAs(asSavedOnWindows)))).toBe(expected);
  });

  test('from conflict markers of every style, size and line ending', () => {
    const folder = temporaryFolder();
    for (const newline of ['\n', '\r\n']) {
      for (const version of VERSIONS) writeFileSync(join(folder, version), read(version).replaceAll('\n', newline));
      for (const style of [[], ['--diff3'], ['--zdiff3']]) {
        for (const size of [7, 32]) {
          const args = ['merge-file', '--stdout', ...style, `--marker-size=${size}`, 'ours', 'base', 'theirs'];
          const { status, stdout } = spawnSync('git', args, { cwd: folder, encoding: 'utf8' });
          expect(status).toBeGreaterThan(0);
          const sides = parseConflicted(plainText(stdout), 'store');
          // Only diff3 is sure to hold the whole base; otherwise it comes from git.
          const base = style[0] === '--diff3' ? sides.base : versionsOf(textsAs()).base;
          expect(merged({ ...sides, base }), `${style} ${size} ${JSON.stringify(newline)}`).toBe(expected);
        }
      }
    }
  });
});
