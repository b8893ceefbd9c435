// Asks model-labelled questions of a checkout of obsidianmd/obsidian-help: node bench/kb-questions.js PATH/en [tuning]
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { TEND } from './measure.js';

const [vault, only] = process.argv.slice(2);
const questions = JSON.parse(readFileSync(new URL('kb-questions.json', import.meta.url), 'utf8'));

for (const set of only ? [only] : ['tuning', 'held out']) {
  const answers = questions
    .filter((each) => each.set === set)
    .map(({ question, pages }) => {
      const { stdout } = spawnSync(process.execPath, [TEND, 'kb', '--vault', vault, 'query', question, '--json']);
      const { passages, gap } = JSON.parse(stdout);
      const cited = [...new Set(passages.map(({ page }) => page))];
      const rank = cited.findIndex((page) => pages.includes(page)) + 1;
      if (rank !== 1 || gap) console.log(`${question} → ${cited.slice(0, 3).join(', ')} ${gap ?? ''}`);
      return { rank, gap };
    });
  const count = (isCounted) => answers.filter(isCounted).length;
  console.log(
    `${set}, of ${answers.length}: ${count(({ rank }) => rank === 1)} first, ${count(({ rank }) => rank >= 1 && rank <= 3)} in the top three, ${count(({ gap }) => gap)} gaps`,
  );
}
