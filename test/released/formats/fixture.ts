// A fixture is a repository as a released build left it. Its folder holds:
//   history.txt   the commits, as `git fast-export` prints them, because records name commits by their ids
//   work/         the files that differ from HEAD
//   git/          the files in .git/tend/, and those of a stopped merge
//   fixture.json  the time, HEAD, the index, the settings of git, and the state before each change that can be undone
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesUnder } from '../../support/artifacts.ts';
import { FaultRepo } from '../../support/faults.ts';
import { runTend, TestRepo } from '../../support/repo.ts';

const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url));
const CLOCK = new URL('clock.js', import.meta.url);

export const RELEASES = readdirSync(FIXTURES).filter((name) => /^v\d+$/.test(name));

// A fixture's .gitignore or .gitattributes would act on the fixture itself, so it is stored under another name.
export const storedName = (path) => path.replace(/(^|\/)\.git(ignore|attributes)$/, '$1dot-git$2');
const realName = (path) => path.replace(/(^|\/)dot-git(ignore|attributes)$/, '$1.git$2');

const linesOf = (text) => text.split('\n').filter(Boolean);

/** Returns all that an undo has to put back: a hash of each file's bytes, the index, and the merge driver's settings. */
export function stateOf(repo) {
  const hashOf = (bytes) => createHash('sha256').update(bytes, 'latin1').digest('hex').slice(0, 16);
  return {
    files: Object.fromEntries(Object.entries(filesUnder(repo.root)).map(([path, bytes]) => [path, hashOf(bytes)])),
    index: linesOf(repo.index()),
    config: linesOf(repo.git('config', '--local', '--get-regexp', '^merge[.]')),
  };
}

export function importHistory(cwd, file) {
  execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd, input: readFileSync(file) });
}

/** This is a new repository that holds a fixture. The clock of tend goes on from when the fixture was written. */
export class Fixture extends TestRepo {
  constructor(release, name) {
    super();
    this.folder = join(FIXTURES, release, name);
    this.facts = JSON.parse(readFileSync(join(this.folder, 'fixture.json'), 'utf8'));
    this.clockShiftMs = Date.parse(this.facts.time) - Date.now();
    this.env = { NODE_OPTIONS: `--import=${CLOCK}`, CLOCK_SHIFT_MS: String(this.clockShiftMs) };

    importHistory(this.root, join(this.folder, 'history.txt'));
    if (this.git('rev-parse', 'HEAD') !== this.facts.head) throw new Error(`The history of ${name} has changed.`);
    this.git('reset', '--hard');
    this.write(Object.fromEntries(this.facts.deleted.map((path) => [path, null])));
    this.copyIn('work', '.');
    this.restoreIndex();
    this.copyIn('git', '.git');
    for (const line of this.facts.config) this.git('config', ...line.split(/ (.*)/, 2));
  }

  copyIn(part, target) {
    const folder = join(this.folder, part);
    for (const [path, bytes] of Object.entries(existsSync(folder) ? filesUnder(folder) : {}))
      this.write({ [join(target, realName(path))]: Buffer.from(bytes, 'latin1') });
  }

  restoreIndex() {
    // A file that was staged but not committed is not in the history, so this stores its contents first.
    this.git('add', '--update');
    this.git('read-tree', '--empty');
    const input = this.facts.index.map((line) => `${line}\n`).join('');
    execFileSync('git', ['update-index', '--index-info'], { cwd: this.root, input });
    this.git('update-index', '-q', '--unmerged', '--refresh');
  }

  tend(...args) {
    return runTend(this.root, args, this.env);
  }
}

/** Gives a repository the methods that run tend beside the test, without the example files that FaultRepo copies. */
export function withRunners(repo) {
  const { start, launch, run, serve, sessions, reach, approve } = FaultRepo.prototype;
  return Object.assign(repo, { prefix: [], start, launch, run, serve, sessions, reach, approve });
}

/** Returns a stored claim's holder as if the release that wrote it were still running, as the test's own process. */
export function stillRunning(holder) {
  const began =
    existsSync('/proc/self/stat') && readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ')[19];
  return { ...holder, pid: process.pid, began };
}
