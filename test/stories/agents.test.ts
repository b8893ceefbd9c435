import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ANSWER, CARELESS, isAlive, scripted, withoutOpencode } from '../support/opencode.ts';
import { runTend, stopped, TestRepo, temporaryFolder } from '../support/repo.ts';
import { openTend } from '../support/screen.ts';
import { entry, STORE, storeText, summaries } from '../support/stores.ts';
import { eventually } from '../support/waiting.ts';

test("an audit's error leads from the inbox to the table, where i installs the agents [soak]", async () => {
  const screen = await openTend(new TestRepo(CARELESS), { columns: 80, rows: 24 });
  await screen.sees("errors in the agents' limits");
  await screen.act('enter', 'What each agent can do');
  expect(screen.text()).toMatch(/notes-reader +yes +- +- +yes +some +1 +yes/);
  await screen.act('i', 'Install the agents?');
  await screen.act('y', 'Wrote 22 files');
  expect(screen.text()).toMatch(/kb-reader +yes +- +- +- +- +1 +no/);
});

test('a model works while the keys go on, and its result waits to be approved [soak]', async () => {
  const repo = stopped(summaries());
  const until = join(temporaryFolder(), 'go');
  const { env } = scripted({ write: { [ANSWER]: '{"value": "Both at once."}' }, until });
  const screen = await openTend(repo, { env });
  await screen.act('H', 'Propose one text');
  await screen.act('y', 'write .tend-task/answer');
  await screen.act('1', '[1 Inbox');
  writeFileSync(until, '');
  await screen.sees('The model is done. Press H to see its diff');
  await screen.act('H', 'Model-written: merge summary');
  await screen.act('escape', 'Drop the result?');
  await screen.press('escape');
  expect(repo.reviews()).toHaveLength(1);
  await screen.act('H', 'Both at once.');
  await screen.act('y', '(model-written)');
  expect([repo.reviews(), repo.note().summary]).toEqual([[], 'Both at once.']);
});

const MERGED = { write: { [ANSWER]: '{"value": "Both at once."}' } };

test("the diff of a first answer shows the model's change, and not the store's conflict markers [soak]", async () => {
  const screen = await openTend(stopped(summaries()), { env: scripted(MERGED).env });
  await screen.act('H', 'Propose one text');
  await screen.act('y', 'The model is done');
  await screen.act('H', 'the merge is written too');
  expect(screen.text()).not.toContain('<<<<<<<');
  await screen.press('G');
  expect(screen.text()).toMatch(/\+ +"summary": "Both at once."/);
});

test('a result that cannot be taken just now is kept [soak]', async () => {
  const repo = stopped(summaries());
  const screen = await openTend(repo, { env: scripted(MERGED).env });
  await screen.act('H', 'Propose one text');
  await screen.act('y', 'The model is done');
  await screen.act('o', 'Kept');
  await screen.act('H', 'has been resolved');
  await screen.press('escape');
  await screen.act('u', 'Undid');
  await screen.act('H', 'Model-written: merge summary');
  await screen.act('y', '(model-written)');
  expect(repo.note().summary).toBe('Both at once.');
});

test('no model is paid for notes that an unwritten merge would refuse [soak]', async () => {
  const { env, calls } = scripted({}, {});
  const repo = stopped(summaries());
  repo.write({ 'src/new.ts': 'export const one = 1;\n' });
  const { stderr } = runTend(repo.path('.'), ['annotations', 'queue', '--with-model', '--yes'], env);
  expect(stderr).toContain('`tend annotations merge` first');
  const screen = await openTend(repo, { env });
  await screen.act('3', 'unannotated');
  await screen.act('H', 'next batch');
  await screen.press('j');
  await screen.act('enter', 'The merge is not written');
  expect(calls()).toEqual([]);
});

test('a result that a note written meanwhile has overtaken is not called done [soak]', async () => {
  const repo = new TestRepo({ [STORE]: storeText({}), 'src/new.ts': 'export const one = 1;\n' });
  const [{ nodeId }] = repo.json('annotations', 'queue').queue.items;
  const until = join(temporaryFolder(), 'go');
  const answer = JSON.stringify({ [nodeId]: { summary: 'What the model thinks.' } });
  const screen = await openTend(repo, { env: scripted({ write: { [ANSWER]: answer }, until }).env });
  await screen.act('3', 'unannotated');
  await screen.act('H', 'next batch');
  await screen.press('j');
  await screen.act('enter', 'write .tend-task/answer');
  repo.write({ [STORE]: storeText({ [nodeId]: entry({ summary: 'What a person wrote.' }) }) });
  writeFileSync(until, '');
  await screen.sees('The model is done');
  await screen.act('H', 'changes nothing');
});

test('quitting names unsaved edits beside the work of a model [soak]', async () => {
  const screen = await openTend(stopped(summaries()), { env: scripted({ until: 'never' }).env });
  await screen.act('H', 'Propose one text');
  await screen.act('y', 'H cancels');
  await screen.press('e', 'x');
  await screen.act('\x03', "A model's work would be lost");
  expect(screen.text()).toContain('edits that are not saved');
  await screen.press('y');
});

test('where there is nothing to select, the screen says where help and the agents are', async () => {
  const screen = await openTend(new TestRepo({ 'a.txt': 'a' }), { columns: 80, rows: 24 });
  await screen.act('4', 'opencode agents');
  await screen.act('H', 'a skill, a fault or the KB');
  await screen.act('i', 'Install the agents?');
});

test('a run is cancelled by its key, and by quitting [soak]', async () => {
  const { env, calls } = scripted({ until: 'never' }, { until: 'never' });
  const screen = await openTend(stopped(summaries()), { env });
  for (const [at, key, question] of [
    [0, 'H', 'Cancel it?'],
    [1, 'q', "A model's work would be lost"],
  ]) {
    await screen.press('H', 'y');
    const { pid } = await eventually(() => calls()[at] ?? Promise.reject(new Error('not started')));
    await screen.act(key, question);
    await screen.press('y');
    await eventually(() => expect(isAlive(pid)).toBe(false));
  }
});

test('without opencode the key says what to install [soak]', async () => {
  const screen = await openTend(stopped(summaries()), { env: withoutOpencode() });
  await screen.act('H', 'opencode-ai');
  await screen.press('escape');
  await screen.act('o', 'Kept');
});

const LOG = 'logs/troubleshooting/20260701T081500Z-AD000002-edge-7.md';
const asking = (incident) =>
  `# Troubleshooting session: ${incident} / AD000002 on edge-7\n\n## 2026-07-01T08:15:41Z — AWAITING_APPROVAL\n- commands: no shutdown\n`;

/** An opencode server whose latest session is about another incident. */
async function agentServer() {
  const posts = [];
  const opening = (text) => [{ info: { agent: 'network-troubleshooter' }, parts: [{ type: 'text', text }] }];
  const answers = {
    '/session': [{ id: 'ses_new' }, { id: 'ses_old' }],
    '/session/ses_new/message': opening('{"incident_id": "INC-12"}'),
    '/session/ses_old/message': opening('{"incident_id": "INC-1"}'),
  };
  const server = createServer(async (request, response) => {
    if (request.method === 'POST')
      posts.push({ url: request.url, login: request.headers.authorization, ...(await json(request)) });
    response.end(JSON.stringify(answers[request.url]));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { posts, env: { OPENCODE_URL: `http://127.0.0.1:${server.address().port}`, OPENCODE_SERVER_PASSWORD: 'pw' } };
}

async function approve(screen, outcome) {
  await screen.act('a', 'Type edge-7');
  await screen.press(...'edge-7');
  await screen.act('enter', outcome);
}

test("the original agent's request is answered once, in its own session [soak]", async () => {
  const { posts, env } = await agentServer();
  const repo = new TestRepo({ [LOG]: asking('INC-1') });
  const screen = await openTend(repo, { args: ['faults'], env });
  await screen.sees('no shutdown');
  expect(screen.pane('Approval')).toContain('is not bound to the commands');
  await approve(screen, 'sent to its agent');
  await approve(screen, 'already');
  const text = expect.stringMatching(
    /^Human operator response: \*\*APPROVED\*\*\n\*\*Incident INC-1\*\* \(Alert Definition AD000002\) - change request \*\*approved\*\* by \*\*.+\*\* at [\d-]+ [\d:]+ UTC\.$/,
  );
  expect(posts).toEqual([
    {
      url: '/session/ses_old/prompt_async',
      login: `Basic ${btoa('opencode:pw')}`,
      agent: 'network-troubleshooter',
      parts: [{ type: 'text', text }],
    },
  ]);

  await screen.press('escape');
  repo.write({
    [LOG]: `${asking('INC-1')}\n## 2026-07-01T08:16:00Z — APPROVED\n\n## 2026-07-01T08:17:00Z — AWAITING_APPROVAL\n- commands: clear bgp\n`,
  });
  await eventually(() => expect(screen.pane('Approval')).toContain('clear bgp'));
  await screen.act('d', 'Reason');
  await screen.act('enter', 'Denied, and sent');
  expect(posts[1].parts[0].text).toContain('**DENIED**');
});

test('an answer for an incident that no session has goes nowhere [soak]', async () => {
  const { posts, env } = await agentServer();
  const screen = await openTend(new TestRepo({ [LOG]: asking('INC-9') }), { args: ['faults'], env });
  await screen.sees('no shutdown');
  await approve(screen, 'no opencode session');
  expect(posts).toEqual([]);
});
