import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { PROGRAM_URL } from '../support/commands.ts';
import { testHost } from '../support/host.js';

const { runCommand } = await import(PROGRAM_URL);

const FILE_WRITES = ['renameSync', 'rmSync', 'rmdirSync', 'mkdirSync', 'writeFileSync', 'fsyncSync'];
const GIT_WRITES = /\b(update-index|update-ref|switch|commit|--replace-all|--unset-all|symbolic-ref HEAD)\b(?! ?\^)/;

class Crash extends Error {}

/** Replaces a function of one of Node's modules until the returned function is called. */
function wrap(module, name, before) {
  const original = module[name];
  let isActive = true;
  module[name] = (...args) => {
    if (isActive) before(...args);
    return original(...args);
  };
  return () => {
    // Node's own modules may have kept the wrapper.
    isActive = false;
    module[name] = original;
  };
}

/** A killed process leaves its locks behind. This one lives on, so they are given an id that no process has. */
function orphanLocks(repo) {
  for (const lock of ['.git/tend/undo.lock', '.git/tend/cache/graph.json.lock', 'repovine.annots.json.lock']) {
    if (!fs.existsSync(repo.path(lock))) continue;
    repo.write({ [lock]: '99999999' });
    fs.utimesSync(repo.path(lock), 0, 0);
  }
}

/**
 * Runs a command in this process, and returns its output and how many writes it made, with the one that is halfway through its change. After `writesAllowed` of them every
 * further write throws, those of its clean-up too, which leaves the disk as a kill would.
 */
export async function runUntilCrash(repo, args, writesAllowed = Infinity, isFarEnough = () => false) {
  const result = { status: 0, stdout: '', stderr: '', writes: 0, halfway: 0, hasCrashed: false };
  const whilePending = [];
  const count = () => {
    result.hasCrashed ||= result.writes >= writesAllowed || isFarEnough(repo);
    if (result.hasCrashed) throw new Crash();
    if (fs.existsSync(repo.path('.git/tend/undo/pending.json'))) whilePending.push(result.writes);
    result.writes++;
  };
  const restorers = [
    ...FILE_WRITES.map((name) => wrap(fs, name, count)),
    wrap(
      childProcess,
      'spawn',
      (_program, words) => (result.hasCrashed || GIT_WRITES.test(words.join(' '))) && count(),
    ),
  ];
  const { host, output } = testHost({ cwd: repo.root, env: process.env });
  syncBuiltinESMExports();
  try {
    const status = await runCommand(args, host);
    if (!result.hasCrashed) Object.assign(result, { status, ...output() });
  } finally {
    for (const restore of restorers) restore();
    syncBuiltinESMExports();
  }
  result.halfway = whilePending[Math.floor((whilePending.length - 1) / 2)] ?? 0;
  if (result.hasCrashed) orphanLocks(repo);
  return result;
}

/** Returns a copy of the repository in which the command was killed at the first write after which `isFarEnough` holds. */
export async function crashedCopy(repo, args, isFarEnough) {
  const copy = repo.copy();
  if (!(await runUntilCrash(copy, args, Infinity, isFarEnough)).hasCrashed)
    throw new Error(`${args.join(' ')} never got that far`);
  return copy;
}
