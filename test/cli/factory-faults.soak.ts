import { expect, test } from 'vitest';
import { ForgeStandIn } from '../support/forge-stand-in.ts';
import { isAlive } from '../support/opencode.ts';
import { BUILDING, PLANNING, recordIn, standInSite } from '../support/site.ts';
import { eventually } from '../support/waiting.ts';

const isReply = ({ method, path, user }) => method === 'POST' && path.endsWith('/comments') && user.login === 'bot';

test('each fault of the forge or its token gives one line, with no token in it', async () => {
  const site = await standInSite();
  const other = await new ForgeStandIn().start();
  await site.issue();
  const fails = async (message, env = {}, answer = undefined, args = ['1']) => {
    site.forge.before = () => answer;
    const { status, stdout, stderr } = await site.run(['factory', 'spec', ...args], env);
    expect([status, stdout, stderr.trim().split('\n')]).toEqual([2, '', [expect.stringContaining(message)]]);
    expect(stderr).not.toContain('token-of-');
  };
  await fails('no forge is set', { TEND_FORGE_URL: '' });
  await fails('must be an address', { TEND_FORGE_URL: site.url.replace('//', '//a:token-of-x@') });
  await fails('TEND_FORGE_TOKEN is not set', { TEND_FORGE_TOKEN: '', TEND_BOT_TOKEN: '' });
  await fails('does not accept TEND_FORGE_TOKEN', { TEND_FORGE_TOKEN: 'token-of-nobody' });
  await fails('no token has', { TEND_FORGE_TOKEN: 'token-of-\nowner' });
  await fails('lacks the scope read:issue', {}, [
    403,
    { message: 'token does not have at least one of required scope(s), required=[read:issue]' },
  ]);
  await fails('with 403.', {}, [403]);
  await fails('with 400: bad [secret]', {}, [400, { message: `bad ${site.tokens.owner}` }]);
  await fails('Try again in 600 s', {}, [429, '', { 'Retry-After': '600' }]);
  await fails('failed with 502', {}, [502, '<html>']);
  await fails('did not come from Forgejo or Gitea', {}, [200, '<html>']);
  await fails('does not follow', {}, [302, '', { Location: `${other.url}/api/v1/user` }]);
  expect(other.requests).toEqual([]);
  await fails('has no issue 9', {}, undefined, ['9']);
  await fails("not an issue's number", {}, undefined, ['1/../2']);
  await fails('has no repository owner/gone', {}, undefined, ['1', '--repo', 'owner/gone']);
  await fails('OWNER/NAME', {}, undefined, ['1', '--repo', 'owner/..']);
  site.forge.stop();
  await fails('cannot be reached');
});

test('an address with a slash or the API after it, and a token with a line break after it, do as well', async () => {
  const site = await standInSite();
  await site.issue();
  const env = { TEND_FORGE_URL: ` ${site.url}/api/v1/`, TEND_FORGE_TOKEN: `${site.tokens.owner}\r\n` };
  expect((await site.run(['factory', 'spec', `${site.url}/owner/demo/issues/1`], env)).stdout).toBe('Fix it\n');
});

test('a watcher outlasts a 429 and a forge that is down, and pays for no second run', async () => {
  const site = await standInSite();
  const issue = await site.issue('Fix it', { labels: [1] });
  const answers = [[429, '', { 'Retry-After': '1' }], [500], [500]];
  site.forge.before = (request) => (isReply(request) ? answers.shift() : undefined);
  const watcher = site.start(['factory', 'watch', '--interval', '0.2']);
  await eventually(async () => expect(await site.replies(issue)).toHaveLength(1));
  await site.label(issue, 'build');
  await eventually(() => expect(watcher.stderr).toContain('#1 waits to be built'));
  expect(watcher.stderr.match(/failed with 500/g)).toHaveLength(1);
  expect(site.calls()).toHaveLength(1);
  site.forge.before = () => [401];
  expect((await watcher.ended).status).toBe(2);
});

test.each([1, 60])('an idle poll of %i issues makes two requests', async (count) => {
  const site = await standInSite();
  for (let nth = 0; nth < count; nth++) await site.say(await site.issue('Fix it', { labels: [1] }), 'Answered', 'bot');
  site.start(['factory', 'watch', '--interval', '0.2']);
  const paths = () => site.forge.requests.slice(-8).map(({ path }) => path.split('/demo/')[1]);
  await eventually(() => expect(paths()).toEqual(Array(4).fill(['issues', 'issues/comments']).flat()));
  await site.say(1, 'And now?');
  await eventually(async () => expect(await site.replies(1)).toHaveLength(2));
});

test('Ctrl-C ends the agent, and says so in the issue', async () => {
  const site = await standInSite([{ until: '/never' }]);
  const issue = await site.issue('Fix it', { labels: [2] });
  const watcher = site.start(['factory', 'watch', '--allow-host']);
  await eventually(() => expect(site.calls()).toHaveLength(1));
  watcher.child.kill('SIGINT');
  await watcher.ended;
  expect((await site.replies(issue)).map(recordIn)).toMatchObject([{ outcome: 'cancelled' }]);
  expect([isAlive(site.calls()[0].pid), site.forge.reactions.size]).toEqual([false, 0]);
});

test('a kill while the agent works ends the agent too, and the next start answers once', async () => {
  const site = await standInSite([{ until: '/never' }, PLANNING]);
  const issue = await site.issue('Fix it', { labels: [1] });
  const watcher = site.start(['factory', 'watch']);
  await eventually(() => expect(site.calls()).toHaveLength(1));
  watcher.child.kill('SIGKILL');
  await eventually(() => expect(isAlive(site.calls()[0].pid)).toBe(false));
  await site.watchOnce();
  expect((await site.replies(issue)).map(recordIn)).toMatchObject([{ outcome: 'ok' }]);
});

test('work that is ready to be pushed outlasts a forge that is down, and its report shows what a passing command said', async () => {
  const site = await standInSite([BUILDING], { 'tend.config.yml': 'factory: {verify: ["echo nothing to do"]}\n' });
  const issue = await site.issue();
  const building = site.start(['factory', 'build', issue, '--allow-host']);
  const isDown = () =>
    building.stderr.includes('running the agent') && !building.stderr.includes('waiting for the forge');
  site.forge.before = ({ path }) => (isDown() && path.endsWith(`/issues/${issue}`) ? [503] : undefined);
  expect((await building.ended).status).toBe(0);
  expect(building.stderr).toContain('waiting for the forge');
  expect(site.calls()).toHaveLength(1);
  expect((await site.api('GET', 'pulls/2')).body).toContain('ending in `nothing to do`');
});
