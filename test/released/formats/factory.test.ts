// Issue 1 was planned and built, in pull request 2. The run on issue 3 was killed before it posted its plan, and the
// run on issue 4 after it pushed its build.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ForgeStandIn, TOKENS } from '../../support/forge-stand-in.ts';
import { scripted } from '../../support/opencode.ts';
import { BUILDING, PLANNING, recordIn, Site, SPEC } from '../../support/site.ts';
import { Fixture, importHistory, RELEASES, stillRunning } from './fixture.ts';

const claimsOf = (url) => `.git/tend/factory/${encodeURIComponent(`${url}/owner/demo.git`)}`;

async function openSite(release) {
  const repo = new Fixture(release, 'factory');
  const forge = await new ForgeStandIn().start();
  const { url, issues, events, labels, reactions } = JSON.parse(readFileSync(join(repo.folder, 'forge.json'), 'utf8'));
  Object.assign(forge, { issues, events, labels, reactions: new Map(reactions), ahead: repo.clockShiftMs / 1000 });
  importHistory(forge.bare, join(repo.folder, 'forge-history.txt'));
  // The folder of the claims is named after the forge's address, and the stand-in has another port each time.
  renameSync(repo.path(claimsOf(url)), repo.path(claimsOf(forge.url)));

  const agent = scripted({ byAgent: { 'tend-plan': PLANNING, 'tend-build': BUILDING } });
  const site = new Site(forge.url, TOKENS, 'owner/demo', { ...agent.env, ...repo.env });
  return Object.assign(site, { repo, forge, calls: agent.calls });
}

describe.each(RELEASES)('the factory records of %s', (release) => {
  test('give the cost and the stage of an issue', async () => {
    const site = await openSite(release);
    const ms = (await site.replies(1)).reduce((sum, reply) => sum + (recordIn(reply)?.ms ?? 0), 0);
    expect((await site.json('factory', 'cost', 1)).total).toEqual({
      runs: 2,
      ms,
      tokens: 2200,
      cost: 0.009,
      unpriced: 0,
    });
    const { issues } = await site.json('factory', 'list');
    expect(issues.find(({ number }) => number === 1)).toMatchObject({ stage: 'review', cost: 0.009 });
    expect((await site.json('factory', 'spec', 1)).spec).toBe(SPEC);
  });

  test('answer no request twice, and post the plan of a killed run without running the agent again', async () => {
    const site = await openSite(release);
    const replies = await site.replies(1);
    const { unposted } = JSON.parse(site.repo.read(`${claimsOf(site.url)}/3.json`));
    expect(await site.watchOnce()).toMatchObject({ status: 0 });
    expect(await site.replies(1)).toEqual(replies);
    expect(await site.replies(3)).toMatchObject([{ body: unposted.body }]);
    expect(site.forge.reactions.has(3)).toBe(false);
    expect(site.calls()).toEqual([]);
  });

  test('open the pull request of a killed build without building again', async () => {
    const site = await openSite(release);
    const tip = () => site.forge.git('rev-parse', 'agent/issue-4').stdout.trim();
    const commit = tip();
    expect(await site.tend('factory', 'build', 4, '--allow-host')).toMatchObject({ status: 0 });
    expect((await site.replies(4)).map(recordIn)).toMatchObject([{ outcome: 'ok', commit, cost: 0.0045, pull: 5 }]);
    expect(tip()).toBe(commit);
    expect(site.calls()).toEqual([]);
  });

  test('leave an issue to a run of that release that is still alive', async () => {
    const site = await openSite(release);
    const file = `${claimsOf(site.url)}/3.json`;
    const claim = JSON.parse(site.repo.read(file));
    site.repo.write({ [file]: JSON.stringify({ ...claim, holder: stillRunning(claim.holder) }) });
    expect(await site.watchOnce()).toMatchObject({ status: 0 });
    expect(await site.replies(3)).toEqual([]);
  });

  test('count toward the hourly limit in the settings, until the hour is over [soak]', async () => {
    const site = await openSite(release);
    const rebuild = async () => {
      await site.say(1, '@factory build');
      await site.watchOnce();
      return recordIn(await site.lastReply(1));
    };
    expect(await rebuild()).toMatchObject({ outcome: 'refused', limit: 'runs_per_hour' });
    site.forge.ahead += 3600;
    site.env.CLOCK_SHIFT_MS = String(site.forge.ahead * 1000);
    // The rebuild would be refused if the old commit were taken for a person's.
    expect(await rebuild()).toMatchObject({ outcome: 'ok', pull: 2, model: 'provider/large' });
  });
});
