import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { readProject } from '../../src/agents/audit/project.ts';
import { actionFor } from '../../src/agents/rules.ts';
import { FaultRepo } from '../support/faults.ts';
import { markInstalled, offlineOpencode } from '../support/model.ts';
import { ANSWER, CARELESS } from '../support/opencode.ts';
import { openTend } from '../support/screen.ts';
import { eventually } from '../support/waiting.ts';

const LONG = 300_000;
/** The demo's network, and the real opencode with no way out but to a scripted model. */
async function withOpencode(script = {}, files = {}) {
  const [{ requests, env }, repo] = [await offlineOpencode(script), new FaultRepo()];
  markInstalled(repo.path('.opencode'));
  repo.commit({ ...files, '.opencode/.gitignore': 'node_modules\npackage-lock.json\n' });
  const start = (program, args, input = '') => {
    const child = spawn(program, args, { cwd: repo.root, env: { ...env, PWD: repo.root } });
    onTestFinished(() => void child.kill('SIGKILL'));
    child.stdin.end(input);
    return child;
  };
  const run = async (program, args, input) => {
    const child = start(program, args, input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const debug = async (...args) => JSON.parse(await run('opencode', ['debug', ...args]));
  const tools = async (agent, prompt) =>
    (await run('opencode', ['run', '--format', 'json', '--agent', agent, '--title', 't'], prompt))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .flatMap(({ type, part }) => (type === 'tool_use' ? { tool: part.tool, ...part.state } : []));
  return { repo, requests, start, run, debug, tools };
}

test(
  'after a bootstrap it still gets the hand-written CLAUDE.md, beside the new AGENTS.md',
  async () => {
    const { repo, requests, tools } = await withOpencode(
      { Hello: ['Hi.'] },
      { 'CLAUDE.md': 'Never touch the billing tables.\n' },
    );
    repo.tend('context', 'bootstrap');
    await tools('build', 'Hello');
    expect(JSON.stringify(requests)).toContain('Never touch the billing tables.');
    expect(JSON.stringify(requests)).toContain('Read `.opencode/AGENTS.md` before any task');
  },
  LONG,
);

const write = (filePath, content = 'x') => ['write', { filePath, content }];
const task = (agent, prompt) => ['task', { description: 'd', prompt, subagent_type: agent }];
const statuses = (calls) => calls.map(({ status }) => status);

test(
  "in the team, the orchestrator bootstraps and dispatches, and an owner's edit to another role's skill is refused",
  async () => {
    const skill = (name) => `.opencode/skills/${name}/SKILL.md`;
    const { repo, requests, tools } = await withOpencode(
      {
        'Lead it': [
          ['tend-planner_context_status', {}],
          ['tend-planner_context_bootstrap', {}],
          task('builder', 'Build it'),
          task('reviewer', 'Review it'),
          write(skill('architecture'), 'by the orchestrator'),
        ],
        'Build it': [
          write(skill('architecture'), 'by the builder'),
          write('src/../.opencode/AGENTS.md', 'by the builder'),
          write('opencode.json', '{}'),
          ['read', { filePath: skill('build-and-test') }],
          write(skill('build-and-test'), 'by the builder'),
          write('src/a.js', 'by the builder'),
        ],
        'Review it': [
          write(skill('conventions'), 'by the reviewer'),
          ['bash', { command: 'git diff > by-the-reviewer' }],
        ],
      },
      { 'package.json': '{"scripts": {"test": "true"}}' },
    );
    repo.tend('agents', 'install', '--team', '--yes');
    repo.commit({});
    const calls = await tools('orchestrator', 'Lead it');
    expect(statuses(calls)).toEqual([...Array(4).fill('completed'), 'error']);
    expect(repo.git('grep', '--untracked', '-lE', '^by the (builder|reviewer|orchestrator)$').split('\n')).toEqual([
      skill('build-and-test'),
      'src/a.js',
    ]);
    expect(repo.status()).not.toMatch(/opencode\.json|by-the-reviewer/);
    expect(JSON.stringify(requests)).toContain('prevents you from using this specific tool call');
  },
  LONG,
);

test(
  'it loads our skills and agents, and a troubleshooter uses its tools and readers, but cannot write or call a curator',
  async () => {
    const { repo, requests, debug, tools } = await withOpencode({
      'Repair it': [
        ['skill', { name: 'fault-remediation' }],
        ['tend-troubleshooter_ia_test', {}],
        task('ia-reader', 'Find the fault'),
        write('kb/wiki/x.md'),
        ['bash', { command: 'touch x' }],
        task('kb-curator', 'Write a page'),
        task('general', 'Write a page'),
        ['tend-kb-curator_kb_init', {}],
      ],
      'Find the fault': [
        ['tend-ia-reader_ia_match', { alert_def_id: 'AD000101' }],
        write('x'),
        task('general', 'Write a page'),
      ],
      'Write a page': [write('kb/wiki/x.md')],
    });
    repo.tend('agents', 'install', '--yes');
    const loaded = (await debug('skill')).map(({ name }) => name);
    expect(loaded.filter((name) => name !== 'customize-opencode').sort()).toEqual(
      repo.json('agents', 'audit').skills.sort(),
    );
    repo.commit({});

    const calls = await tools('network-troubleshooter', 'Repair it');
    expect(statuses(calls)).toEqual([...Array(3).fill('completed'), ...Array(5).fill('error')]);
    expect(calls[1].output).toContain('0 failed');
    expect(JSON.stringify(requests.map(({ messages }) => messages))).toContain('BGP_NEIGHBOR_SHUTDOWN_FRR');
    const ours = ['fault_list', 'fault_show', 'fault_start', 'ia_test', 'ia_validate'].map(
      (name) => `tend-troubleshooter_${name}`,
    );
    expect(requests[0].tools.map((tool) => tool.function.name).sort()).toEqual([
      'glob',
      'grep',
      'read',
      'skill',
      'task',
      ...ours,
    ]);
    expect(repo.git('status', '--short')).toBe('');
  },
  LONG,
);

test(
  'a curator writes in its own folders and nowhere else',
  async () => {
    const paths = ['research/a/notes.md', 'kb/wiki/x.md', 'research/../x.md', 'intelligence-artifacts/x.md'];
    const { repo, tools } = await withOpencode({ 'Write them': paths.map((path) => write(path)) });
    repo.tend('agents', 'install', '--yes');
    expect(statuses(await tools('ia-curator', 'Write them'))).toEqual(['completed', 'error', 'error', 'error']);
    expect(paths.map((path) => existsSync(repo.path(path)))).toEqual([true, false, false, false]);
  },
  LONG,
);

test(
  'the curator cannot publish while nobody is there to allow it',
  async () => {
    const calls = ['list', 'publish'].map((name) => [`tend-ia-curator_ia_${name}`, {}]);
    const { repo, tools } = await withOpencode({ 'Publish them': calls });
    repo.tend('agents', 'install', '--yes');
    const [listed, published] = await tools('ia-curator', 'Publish them');
    expect([listed.status, published.error]).toEqual(['completed', expect.stringMatching(/rejected permission/)]);
  },
  LONG,
);

test(
  'the audit agrees with opencode on every agent and skill',
  async () => {
    const { repo, debug } = await withOpencode({}, CARELESS);
    repo.tend('agents', 'install', '--yes');
    const { agents, skills } = repo.json('agents', 'audit');
    const project = await readProject(repo.root);
    const subjects = [
      'x',
      'ls',
      'echo x',
      'git status',
      'kb/wiki/a.md',
      'ia-drafts/a',
      '.env',
      'general',
      'ia-reader',
      'wiki',
    ];
    const permissions = [
      'read',
      'edit',
      'bash',
      'webfetch',
      'task',
      'skill',
      'tend_x',
      'tend-kb-curator_x',
      'radkit_x',
    ];
    const table = (rules) =>
      permissions.map((name) => [name, ...subjects.map((subject) => actionFor(rules, name, subject))].join(' '));
    expect(agents).toHaveLength(16);
    for (const { name, mode, can } of agents) {
      const real = await debug('agent', name);
      const offered = ['read', 'edit', 'bash', 'webfetch', 'task'].map((tool) => real.tools[tool]);
      expect([name, mode, Object.values(can).map((ability) => ability !== 'deny')]).toEqual([name, real.mode, offered]);
      expect(table(project.agents.find((agent) => agent.name === name).rules), name).toEqual(table(real.permission));
    }
    expect((await debug('skill')).map(({ name }) => name).sort()).toEqual([...skills, 'customize-opencode'].sort());
  },
  LONG,
);

test(
  'model help runs end to end: notes after a retry, and an enriched skill',
  async () => {
    const skill = '.opencode/skills/architecture/SKILL.md';
    const note = (summary) => write(ANSWER, JSON.stringify({ 'mod:p/a': { summary } }));
    const { repo, requests, run } = await withOpencode(
      {
        'was refused': [note('Holds the constant a.')],
        'write a note': [['read', { filePath: 'a.js' }], write('a.js'), ['bash', { command: 'touch x' }], note('a')],
        'Improve .opencode': [
          ['read', { filePath: skill }],
          write(skill, '---\nname: architecture\ndescription: The parts\n---\n# Parts\n\nAll is in `a.js`.\n'),
        ],
      },
      { 'package.json': '{"name": "p"}', 'a.js': 'export const a = 1;\n' },
    );
    const help = async (...args) => JSON.parse(await run('tend', [...args, '--yes', '--json']));
    expect(await help('annotations', 'queue', '--with-model')).toMatchObject({
      attempts: 2,
      usage: { steps: 7, tokens: 7700, output: 700, cost: expect.closeTo(0.0315) },
    });
    expect([repo.note('mod:p/a'), repo.git('status', '--short')]).toEqual([
      { summary: 'Holds the constant a.' },
      '?? repovine.annots.json',
    ]);
    for (const { tools } of requests)
      expect(tools.map((tool) => tool.function.name).sort()).toEqual([
        'edit',
        'glob',
        'grep',
        'read',
        'skill',
        'write',
      ]);

    repo.tend('context', 'bootstrap');
    expect(await help('context', 'enrich', 'architecture')).toMatchObject({ attempts: 1, applied: true });
    expect(repo.read(skill)).toMatch(/# Parts\n<!-- Model-written .*\n\nAll is in `a.js`/);
  },
  LONG,
);

test(
  "an answer from the approval pane reaches the agent's own session",
  async () => {
    const log =
      '# Troubleshooting session: INC-1 / AD000002 on edge-7\n\n## 2026-07-01T08:15:41Z — AWAITING_APPROVAL\n- commands: no shutdown\n';
    const { repo, requests, start } = await withOpencode(
      {},
      {
        '.opencode/agents/network-troubleshooter.md': '---\nmode: primary\npermission: deny\n---\nYou troubleshoot.\n',
        'logs/troubleshooting/20260701T081500Z-AD000002-edge-7.md': log,
      },
    );
    let said = '';
    start('opencode', ['serve', '--hostname', '127.0.0.1', '--port', '0']).stdout.on('data', (chunk) => {
      said += chunk;
    });
    const [url] = await eventually(() => [.../http:\/\/127[\d.:]+/.exec(said)]);
    const post = async (path, body) =>
      (
        await fetch(url + path, {
          method: 'POST',
          headers: { 'Content-Type': 'application/json' },
          body: JSON.stringify(body),
        })
      ).json();
    for (const incident of ['INC-1', 'INC-2']) {
      const { id } = await post('/session', { title: 't' });
      await post(`/session/${id}/message`, {
        agent: 'network-troubleshooter',
        parts: [{ type: 'text', text: `{"incident_id": "${incident}"}` }],
      });
    }
    const screen = await openTend(repo, { args: ['faults'], env: { OPENCODE_URL: url } });
    await screen.sees('a approves');
    await screen.press('a', ...'edge-7');
    await screen.act('enter', 'sent to its agent');
    await eventually(() =>
      expect(JSON.stringify(requests.at(-1).messages)).toMatch(
        /You troubleshoot.*incident_id\\": \\"INC-1.*\*\*APPROVED\*\*/,
      ),
    );
  },
  LONG,
);

test.each([1, 2])(
  'the audit agrees with opencode on which sub-agents can delegate further, at a depth of %i',
  async (depth) => {
    const { repo, tools } = await withOpencode(
      {
        'Ask them': [task('plain-reader', 'Pass on one'), task('keen-reader', 'Pass on two')],
        'Pass on one': [task('general', 'Write one')],
        'Pass on two': [task('general', 'Write two')],
        'Write one': [write('plain-reader')],
        'Write two': [write('keen-reader')],
      },
      {
        'opencode.json': JSON.stringify(depth > 1 ? { subagent_depth: depth } : {}),
        '.opencode/agents/plain-reader.md': '---\nmode: subagent\npermission:\n  edit: deny\n  bash: deny\n---\n',
        '.opencode/agents/keen-reader.md':
          '---\nmode: subagent\npermission:\n  edit: deny\n  bash: deny\n  task: allow\n---\n',
      },
    );
    expect(statuses(await tools('build', 'Ask them'))).toEqual(['completed', 'completed']);
    expect(existsSync(repo.path('keen-reader'))).toBe(depth > 1);
    const readers = repo.json('agents', 'audit').agents.filter(({ name }) => name.endsWith('reader'));
    expect(readers.map(({ name, writes }) => [name, writes.some(({ certain }) => certain)])).toEqual(
      readers.map(({ name }) => [name, existsSync(repo.path(name))]),
    );
  },
  LONG,
);
