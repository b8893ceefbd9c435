import { expect, test } from 'vitest';
import { recordIn, standInSite } from '../support/site.ts';

test.each([
  ['a plan', 'agent', ['watch', '--once']],
  ['a build', 'build', ['watch', '--once', '--allow-host']],
  ['a build by hand', undefined, ['build', 'N', '--allow-host']],
])('%s that is killed after any write, and started again, leaves one of each thing', async (_name, label, command) => {
  const site = await standInSite();
  const isBuild = label !== 'agent';
  let killAt = 1;
  for (let wasKilled = true; wasKilled; killAt++) {
    const issue = await site.issue();
    const args = ['factory', ...command.map((word) => (word === 'N' ? issue : word))];
    if (label) await site.label(issue, label);
    const [calls, run] = [site.calls().length, site.start(args)];
    let writes = 0;
    site.forge.after = ({ method, path }) => {
      if (method === 'GET' || path.endsWith('upload-pack') || ++writes !== killAt) return undefined;
      run.child.kill('SIGKILL');
      return run.ended;
    };
    wasKilled = (await run.ended).status === null;
    site.forge.after = () => undefined;
    if (wasKilled) expect((await site.tend(...args)).status, `write ${killAt}`).toBe(0);
    const pulls = (await site.pulls()).filter(({ head }) => head.ref === `agent/issue-${issue}`);
    expect((await site.replies(issue)).map(recordIn), `write ${killAt}`).toMatchObject([
      { outcome: 'ok', cost: 0.0045 },
    ]);
    expect([pulls.length, site.calls().length - calls, site.forge.reactions.size]).toEqual([Number(isBuild), 1, 0]);
  }
  expect(killAt).toBeGreaterThan(isBuild ? 6 : 4);
});
