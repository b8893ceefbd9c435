import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { FINISHED, stopInRebase } from '../test/support/rebase.js';
import { Emulator } from '../test/terminal/emulator.js';
import { interleaved, median, ratioRow, TEND } from './measure.js';
import { benchStart, keyToFrame, lazygitIn, opened, reviewPosition, untilQuiet } from './screen.js';
import { sentence, write } from './stores.js';

const LINES = 20_000;
const HUNKS = 200;
const KEYS = 60;
const ANSWERS = 20;
const KEY_PAUSE_MS = 700;
const DOWN = '\x1b[B';

/** These are the fewest keys that each program needs for the same answers. */
const REBASE_KEYS = {
  tend: ['o', 't', 't', 's', 'y', 't', 'y', 'y', 'c', '\r', 's', 'y'],
  lazygit: [...['\r', ' ', DOWN, ' ', '\r', DOWN, ' ', '\r'], ...['\r', '\r', '\r', '\r'], ...['\r', '\r', 'b', '\r']],
};

function largeConflict(root, env) {
  const git = (...args) =>
    spawnSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', ...args], { cwd: root, env });
  const commit = (word) => {
    const line = (at) => `export const v${at} = '${at % (LINES / HUNKS) === 10 ? word : 'same'} ${sentence(at, 5)}';\n`;
    write(root, 'large.ts', Array.from({ length: LINES }, (_, at) => line(at)).join(''));
    git('add', '--all');
    git('commit', '--message', word);
  };
  mkdirSync(root);
  git('init', '--initial-branch=main');
  commit('old');
  git('checkout', '-b', 'topic');
  commit('always');
  git('checkout', 'main');
  commit('seldom');
  git('merge', 'topic');
}

async function countKeys(name, start, root, env) {
  mkdirSync(root);
  stopInRebase(root, env, { hasStore: false });
  const emulator = await opened({ start, ready: /main a/, retries: 3 });
  for (const key of REBASE_KEYS[name]) {
    await sleep(KEY_PAUSE_MS);
    await untilQuiet(emulator);
    emulator.send(key);
  }
  await sleep(2 * KEY_PAUSE_MS);
  const screen = emulator.text();
  await emulator.close();
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8' }).trim();
  const files = git('ls-files')
    .split('\n')
    .map((path) => [path, readFileSync(join(root, path), 'utf8')]);
  if (git('status', '--short', '--branch') !== '## topic' || !isDeepStrictEqual(Object.fromEntries(files), FINISHED))
    throw new Error(`${name} did not finish the rebase:\n${screen}`);
  return REBASE_KEYS[name].length;
}

async function benchKeys(programs) {
  const [ours, peer] = [await opened(programs.tend), await opened(programs.lazygit)];
  peer.send('\r');
  await peer.until(() => peer.text().includes('Pick hunk'));
  // This is the first hunk in view, which changes when lazygit moves to another or answers one.
  const firstHunk = (text) => /v(\d+) = 'seldom/.exec(text)?.[1];
  const compare = async (task, rounds, limit, tend, lazygit) => {
    const samples = await interleaved(rounds, { tend, lazygit });
    return ratioRow(task, median(samples.tend), 'lazygit', median(samples.lazygit), limit);
  };
  const openCount = (text) => /To review · \d+ of (\d+)/.exec(text)?.[1];
  let nth = 0;
  const rows = [
    await compare(
      'Selecting the next of 200 hunks',
      KEYS,
      1,
      () => keyToFrame(ours, 'j', reviewPosition),
      () => keyToFrame(peer, 'l', firstHunk),
    ),
    await compare(
      'Answering a hunk',
      ANSWERS,
      1,
      () => keyToFrame(ours, 'o', openCount),
      () => keyToFrame(peer, ' ', firstHunk),
    ),
  ];
  ours.send('\t');
  rows.push(
    await compare(
      'A scroll key in a hunk',
      KEYS,
      0.5,
      () => keyToFrame(ours, ++nth % 2 ? 'j' : 'k'),
      () => keyToFrame(peer, nth % 2 ? 'J' : 'K'),
    ),
  );
  await Promise.all([ours.close(), peer.close()]);
  return rows;
}

export async function benchConflicts(folder, env, lazygit) {
  const optionsIn = (name, columns = 200, rows = 50) => ({ cwd: join(folder, name), env, columns, rows });
  const tendIn = (options) => () => new Emulator(process.execPath, [TEND], options);
  for (const name of ['large-tend', 'large-lazygit']) largeConflict(join(folder, name), env);
  const programs = {
    tend: {
      start: tendIn(optionsIn('large-tend')),
      ready: /theirs · topic[\s\S]*always/,
      key: 'j',
      answer: reviewPosition,
    },
    lazygit: lazygitIn(lazygit, folder, optionsIn('large-lazygit'), /={7}[\s\S]*always/),
  };
  const [ours, peers] = [optionsIn('rebase-tend', 80, 24), optionsIn('rebase-lazygit', 80, 24)];
  const keys = await countKeys('tend', tendIn(ours), ours.cwd, env);
  const peerKeys = await countKeys('lazygit', lazygitIn(lazygit, folder, peers).start, peers.cwd, env);
  return [
    {
      task: 'Keys for a rebase with three stops',
      result: `${keys} against ${peerKeys} for lazygit`,
      target: 'no more',
      met: keys <= peerKeys,
    },
    ...(await benchStart('200 hunks in 20,000 lines', programs)),
    ...(await benchKeys(programs)),
  ];
}
