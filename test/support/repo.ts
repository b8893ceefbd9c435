import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runTend } from './commands.ts';
import { ID, STORE } from './stores.ts';

export { runTend, spawnTend, startTend, TEND } from './commands.ts';

/** Git would otherwise start its maintenance after every commit. */
const CONFIG = '[user]\nname = Test agent\nemail = agent@example.invalid\n[maintenance]\nauto = false\n';

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tend test é-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** A real git repository, and the built program to run in it. */
export class TestRepo {
  root = temporaryFolder();

  constructor(files = {}, config = {}) {
    this.git('init', '--initial-branch=main', '--template=');
    for (const folder of ['hooks', 'info']) mkdirSync(this.path(`.git/${folder}`));
    appendFileSync(this.path('.git/config'), CONFIG);
    for (const [key, value] of Object.entries(config)) this.git('config', key, value);
    this.commit(files, 'Start');
  }

  path(file) {
    return join(this.root, file);
  }

  git(...args) {
    return spawnSync('git', args, {
      cwd: this.root,
      encoding: 'utf8',
      env: { ...process.env, GIT_EDITOR: 'true' },
    }).stdout.trim();
  }

  read(file = STORE) {
    return readFileSync(this.path(file), 'utf8');
  }

  write(files) {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      if (text === null) rmSync(this.path(file));
      else writeFileSync(this.path(file), text);
    }
  }

  commit(files, subject = 'Change') {
    this.write(files);
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message', subject);
  }

  /** Installs a git hook with these lines of shell. With none, it removes the hook. */
  hook(name, ...lines) {
    const path = this.path(`.git/hooks/${name}`);
    if (lines.length === 0) return rmSync(path);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!/bin/sh\n${lines.join('\n')}\n`, { mode: 0o755 });
  }

  /** Returns a copy in a folder of its own, which is much quicker than building the repository again. */
  copy() {
    const copy = Object.assign(Object.create(Object.getPrototypeOf(this)), this, { root: temporaryFolder() });
    cpSync(this.root, copy.root, { recursive: true });
    return copy;
  }

  status() {
    return this.git('status', '--porcelain', '--untracked-files=all');
  }

  entries() {
    return JSON.parse(this.read()).annotations;
  }

  note(id = ID) {
    return this.entries()[id]?.annotation;
  }

  /** Changes the store as another program would. */
  rewrite(change) {
    const store = JSON.parse(this.read());
    change(store.annotations);
    this.write({ [STORE]: JSON.stringify(store) });
  }

  index() {
    return this.git('ls-files', '--stage');
  }

  tend(...args) {
    return runTend(this.root, args);
  }

  json(...args) {
    return JSON.parse(this.tend(...args, '--json').stdout);
  }

  reviews() {
    return this.json('annotations', 'reviews').reviews;
  }
}

/** `main` holds ours and `topic` holds theirs, whichever way git then brings them together. */
export function stopped({ base, ours, theirs }, { how = 'merge', config = {}, prepare = (_repo) => {} } = {}) {
  const repo = new TestRepo(base, config);
  prepare(repo);
  repo.git('checkout', '-b', 'topic');
  repo.write(theirs);
  if (how === 'stash') repo.git('stash');
  else repo.commit({}, 'Their change');
  repo.git('checkout', 'main');
  repo.commit(ours, 'Our change');
  const commands = {
    merge: ['merge', 'topic'],
    squash: ['merge', '--squash', 'topic'],
    rebase: ['rebase', 'main', 'topic'],
    'cherry-pick': ['cherry-pick', 'topic'],
    stash: ['stash', 'pop'],
  };
  repo.git(...commands[how]);
  return repo;
}

export function withDriver(repo) {
  repo.tend('setup', '--only', 'driver', '--yes');
  repo.commit({}, 'Use the merge driver');
}
