import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, median, ratioRow, TEND } from './measure.js';
import { baseEntries, edited, storeText, write } from './stores.js';

const ENTRIES = 10_000;
const EDITS = 200;
const ROUNDS = 21;

export async function benchMerge(folder, env) {
  const base = baseEntries(ENTRIES);
  const ids = [...base.keys()].sort();
  // A quarter of their edits are to notes that we edit too, a quarter to the next line, and the rest elsewhere.
  const ourIds = Array.from({ length: EDITS }, (_, at) => ids[at * 50]);
  const theirIds = Array.from({ length: EDITS }, (_, at) => ids[at * 50 + [0, 1, 20, 30][at % 4]]);
  const ourEdit = ({ summary }) => ({ summary: `${summary} Also rounds.` });
  const theirEdit = ({ risks }) => ({ risks: [...risks, 'No timeout'] });
  const ours = edited(base, ourIds, 2, ourEdit);
  const texts = {
    base: storeText(base),
    ours: storeText(ours),
    theirs: storeText(edited(base, theirIds, 3, theirEdit)),
  };

  const outcomes = {};
  const timed = (name, command, args) => () => {
    for (const [version, text] of Object.entries(texts)) write(folder, version, text);
    const start = performance.now();
    const { status } = spawnSync(command, args, { cwd: folder, env, stdio: 'ignore' });
    const elapsed = performance.now() - start;
    outcomes[name] = { status, text: readFileSync(join(folder, 'ours'), 'utf8') };
    return elapsed;
  };
  const samples = await interleaved(ROUNDS, {
    tend: timed('tend', process.execPath, [TEND, 'annotations', 'driver', 'base', 'ours', 'theirs']),
    git: timed('git', 'git', ['merge-file', 'ours', 'base', 'theirs']),
  });

  const count = (text, pattern) => text.match(pattern)?.length ?? 0;
  const isRight = outcomes.tend.status === 0 && outcomes.tend.text === storeText(edited(ours, theirIds, 3, theirEdit));
  return [
    ratioRow(
      `Merge 10,000 entries (${(texts.base.length / 1e6).toFixed(1)} MB)`,
      median(samples.tend),
      'git merge-file',
      median(samples.git),
      4,
    ),
    {
      task: 'False conflicts',
      result: `${count(outcomes.tend.text, /"merge-review:/g)} against ${count(outcomes.git.text, /^<{7}/gm)} for git merge-file`,
      target: 'none, and the expected bytes',
      met: isRight,
    },
  ];
}
