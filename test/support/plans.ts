import { fileURLToPath } from 'node:url';
import { filesUnder } from './artifacts.ts';
import { TestRepo } from './repo.ts';

/** The demo's four documents, by name. */
export const SHOP = Object.fromEntries(
  Object.entries(filesUnder(fileURLToPath(new URL('../../examples/shop/start/.ciagent/shop', import.meta.url)))).map(
    ([name, bytes]) => [name, Buffer.from(bytes, 'latin1').toString()],
  ),
);
export const [ROADMAP, REQUIREMENTS] = ['ROADMAP.md', 'REQUIREMENTS.md'].map((name) => `.ciagent/shop/${name}`);

export const under = (folder, files = SHOP) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

export const message = (lines, head = 'phase: 2\nmilestone: v0.1\nstatus: plan') =>
  `feat: work\n\n---ci---\n${head}\n${lines}\n---/ci---\n`;

export function planRepo(files = {}) {
  const repo = new TestRepo();
  repo.commit(
    { '.ciagent/config.json': '{"projects":[{"slug":"shop","name":"Shop"}]}\n', ...under('.ciagent/shop'), ...files },
    message(''),
  );
  return repo;
}

/** The lines that the latest commit took out and put in. */
export const changedLines = (repo) =>
  repo
    .git('show', '--format=', '--unified=0')
    .split('\n')
    .filter((line) => /^[-+](?![-+]{2} )/.test(line));
