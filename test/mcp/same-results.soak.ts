// An operation gives the same result as a command and as a tool. Each runs in its own copy of the demo, row after row.
import { expect, test } from 'vitest';
import { allOperations } from '../../src/workspace/catalog.ts';
import { connect } from '../support/agent.ts';
import { filesUnder, PSU_LINE } from '../support/artifacts.ts';
import { startTend, TestRepo } from '../support/repo.ts';
import { copyDemo } from '../support/workload.ts';

const MONEY = 'mod:shop/src/money';
const SUMMARY = 'Holds amounts as whole cents.';
const NEW_ROADMAP = '# Roadmap\n\n### Phase 1: Everything\n\n**Status**: not started\n';
const AT = '2026-11-02T08:15Z';

const good = (command, words, tool, input = {}) => ({ command, words, tool, input, isGood: true });
const bad = (...row) => ({ ...good(...row), isGood: false });
const abortMerge = (repo) => repo.git('merge', '--abort');

const ROWS_BY_ROLE = {
  annotator: [
    bad('annotations write', [MONEY, '--summary', SUMMARY], 'write_annotation', {
      nodeId: MONEY,
      annotation: { summary: SUMMARY },
    }),
    good('annotations merge', ['--dry-run'], 'merge_annotations', { dryRun: true }),
    good('annotations merge', [], 'merge_annotations'),
    (repo) => repo.write({ 'repovine.annots.json': '{' }),
    bad('annotations merge', [], 'merge_annotations'),
    (repo) => repo.git('add', '--all'),
    abortMerge,
    good('annotations show', [MONEY], 'inspect_node', { nodeId: MONEY }),
    bad('annotations show', ['src/nowhere.ts'], 'inspect_node', { nodeId: 'src/nowhere.ts' }),
    good('annotations read', [MONEY], 'read_annotations', { paths: [MONEY] }),
    good('annotations search', ['cart', '--limit', '2'], 'search_context', { query: 'cart', limit: 2 }),
    bad('annotations search', ['cart', '--scope', 'nowhere'], 'search_context', { query: 'cart', scope: 'nowhere' }),
    good('annotations validate', [], 'validate_annotations'),
    good('annotations refresh', ['--cleanup-orphans'], 'refresh_context', { cleanupOrphans: true }),
    good('annotations write', [MONEY, '--summary', SUMMARY], 'write_annotation', {
      nodeId: MONEY,
      annotation: { summary: SUMMARY },
    }),
    bad('annotations write', [MONEY, '--summary', 'Short'], 'write_annotation', {
      nodeId: MONEY,
      annotation: { summary: 'Short' },
    }),
  ],
  planner: [
    good('plan record', ['lesson', 'Rest', '--dry-run'], 'plan_record', { kind: 'lesson', text: 'Rest', dryRun: true }),
    bad('plan record', ['lesson', 'Rest'], 'plan_record', { kind: 'lesson', text: 'Rest' }),
    abortMerge,
    good('context status', [], 'context_status'),
    good('context check', [], 'context_check'),
    good('context bootstrap', ['--force'], 'context_bootstrap', { refresh: true }),
    good('context freeze', ['architecture'], 'context_freeze', { file: 'architecture' }),
    bad('context freeze', ['nothing'], 'context_freeze', { file: 'nothing' }),
    good('plan record', ['decision', 'Keep cents', '--rationale', 'Exact'], 'plan_record', {
      kind: 'decision',
      text: 'Keep cents',
      rationale: 'Exact',
    }),
    bad('plan record', ['lesson', 'Rest', '--rationale', 'Tired'], 'plan_record', {
      kind: 'lesson',
      text: 'Rest',
      rationale: 'Tired',
    }),
    good('plan set', ['phase', '2', 'complete'], 'plan_set_phase', { number: 2, status: 'complete' }),
    bad('plan set', ['phase', '99', 'complete'], 'plan_set_phase', { number: 99, status: 'complete' }),
    good('plan set', ['requirement', 'CAT-01', 'blocked'], 'plan_set_requirement', { id: 'CAT-01', status: 'blocked' }),
    bad('plan set', ['requirement', 'NO-01', 'blocked'], 'plan_set_requirement', { id: 'NO-01', status: 'blocked' }),
    good('plan add', ['phase', 'Gifts', '--depends-on', '2'], 'plan_add_phase', { name: 'Gifts', dependsOn: [2] }),
    bad('plan add', ['phase', 'Gifts', '--id', '2'], 'plan_add_phase', { name: 'Gifts', number: 2 }),
    good('plan add', ['requirement', 'Wrap it', '--phase', '2'], 'plan_add_requirement', { text: 'Wrap it', phase: 2 }),
    bad('plan add', ['requirement', 'Wrap it', '--id', 'CAT-01'], 'plan_add_requirement', {
      text: 'Wrap it',
      id: 'CAT-01',
    }),
    good('plan show', [], 'plan_show'),
    bad('plan show', ['--project', 'none'], 'plan_show', { project: 'none' }),
    good('plan log', ['cents', '--limit', '5'], 'plan_log', { words: 'cents', limit: 5 }),
    bad('plan log', ['--project', 'none'], 'plan_log', { project: 'none' }),
    good('plan check', [], 'plan_check'),
    bad('plan check', ['--project', 'none'], 'plan_check', { project: 'none' }),
    (repo) => repo.write({ '.git/new.md': NEW_ROADMAP }),
    good('plan edit', ['roadmap', '--file', '.git/new.md'], 'plan_write', { document: 'roadmap', text: NEW_ROADMAP }),
    bad('plan edit', ['project', '--file', '.git/new.md'], 'plan_write', { document: 'project', text: NEW_ROADMAP }),
    good('plan init', ['Depot'], 'plan_init', { name: 'Depot' }),
    bad('plan init', ['Depot'], 'plan_init', { name: 'Depot' }),
  ],
  'ia-curator': [
    abortMerge,
    good('ia list', [], 'ia_list'),
    good('ia show', ['AD000101'], 'ia_show', { id: 'AD000101' }),
    bad('ia show', ['AD000999'], 'ia_show', { id: 'AD000999' }),
    good('ia match', ['--id', 'AD000101'], 'ia_match', { alert_def_id: 'AD000101' }),
    good('ia validate', ['ia-drafts'], 'ia_validate', { scope: 'ia-drafts' }),
    bad('ia validate', ['nowhere'], 'ia_validate', { scope: 'nowhere' }),
    good('ia test', ['ia-drafts'], 'ia_test', { scope: 'ia-drafts' }),
    bad('ia test', ['nowhere'], 'ia_test', { scope: 'nowhere' }),
    good('ia start', ['--customer', 'Depot'], 'ia_start', { customer: 'Depot' }),
    good('ia research', ['fan noise'], 'ia_research', { issue: 'fan noise' }),
    bad('ia research', ['???'], 'ia_research', { issue: '???' }),
    good('ia new', [PSU_LINE, '--name', 'PSU'], 'ia_new', { line: PSU_LINE, name: 'PSU' }),
    bad('ia new', ['--guide', 'none.md'], 'ia_new', { guide: 'none.md' }),
    good('ia add', ['step', 'psu'], 'ia_add', { what: 'step', draft: 'psu' }),
    bad('ia add', ['step', 'none'], 'ia_add', { what: 'step', draft: 'none' }),
    good('ia optimize', ['psu'], 'ia_optimize', { guide: 'psu' }),
    bad('ia optimize', ['none'], 'ia_optimize', { guide: 'none' }),
    bad('ia publish', ['fan-slow', '--yes'], 'ia_publish', { drafts: ['fan-slow'] }),
    good('ia revise', ['AD000101'], 'ia_revise', { id: 'AD000101' }),
    bad('ia revise', ['AD000999'], 'ia_revise', { id: 'AD000999' }),
    (repo) => repo.tend('ia', 'accept', 'fan-slow', 'still_slow', '--yes'),
    good('ia publish', ['fan-slow', '--yes'], 'ia_publish', { drafts: ['fan-slow'] }),
    good('ia index', [], 'ia_index'),
    good('ia explore', [], 'ia_explore'),
  ],
  'kb-curator': [
    abortMerge,
    good('kb context', ['--alert', 'AD000101', '--device', 'edge-1', '--at', AT], 'kb_context', {
      alert_def_id: 'AD000101',
      device_hostname: 'edge-1',
      time: AT,
    }),
    bad('kb context', ['--alert', 'AD000101', '--device', 'edge-1', '--at', 'soon'], 'kb_context', {
      alert_def_id: 'AD000101',
      device_hostname: 'edge-1',
      time: 'soon',
    }),
    good('kb query', ['response time'], 'kb_query', { question: 'response time' }),
    bad('kb query', ['?'], 'kb_query', { question: '?' }),
    good('kb search', ['neighbour', '--limit', '2'], 'kb_search', { text: 'neighbour', limit: 2 }),
    good('kb list', [], 'kb_list'),
    good('kb show', ['edge-1'], 'kb_read', { page: 'edge-1' }),
    bad('kb show', ['Nowhere'], 'kb_read', { page: 'Nowhere' }),
    good('kb lint', [], 'kb_lint', { limit: 100 }),
    good('kb lint', ['--fix', '--yes'], 'kb_fix'),
    good('kb lint', ['--report'], 'kb_report'),
    good('kb init', [], 'kb_init'),
    good('kb ingest', [], 'kb_ingest'),
    good('kb save', ['Fan Notes', '--text', 'The fans are loud.'], 'kb_save', {
      title: 'Fan Notes',
      text: 'The fans are loud.',
    }),
    bad('kb save', ['a/b', '--text', ' '], 'kb_save', { title: 'a/b', text: ' ' }),
    good('kb new', ['concept', 'Airflow'], 'kb_new', { type: 'concept', title: 'Airflow' }),
    bad('kb new', ['concept', 'Airflow'], 'kb_new', { type: 'concept', title: 'Airflow' }),
    good('kb set', ['Airflow', 'status', 'mature'], 'kb_set', { page: 'Airflow', key: 'status', value: 'mature' }),
    bad('kb set', ['Nowhere', 'status', 'mature'], 'kb_set', { page: 'Nowhere', key: 'status', value: 'mature' }),
    good('kb rename', ['Operations Desk', 'Night Desk'], 'kb_rename', { page: 'Operations Desk', name: 'Night Desk' }),
    bad('kb rename', ['Night Desk', 'Airflow'], 'kb_rename', { page: 'Night Desk', name: 'Airflow' }),
  ],
  troubleshooter: [
    good('fault list', [], 'fault_list'),
    good('fault show', ['INC-1'], 'fault_show', { session: 'INC-1' }),
    bad('fault show', ['none'], 'fault_show', { session: 'none' }),
    good('fault send', ['--alert', 'AD000101', '--device', 'edge-1', '--dry-run'], 'fault_start', {
      alert_def_id: 'AD000101',
      device_hostname: 'edge-1',
      dryRun: true,
    }),
    bad('fault send', ['--alert', 'AD000101', '--dry-run'], 'fault_start', { alert_def_id: 'AD000101', dryRun: true }),
  ],
};

/** The two copies differ in their folders, and in the moments at which they were written to. */
const comparable = (repo, value) =>
  JSON.parse(
    JSON.stringify(value)
      .replaceAll(repo.root, '')
      .replace(/\d\d:\d\d(:\d\d(\.\d+)?)?/g, 'TIME')
      .replace(/\b[0-9a-f]{40}\b/g, 'COMMIT'),
  );

const stateOf = (repo) =>
  comparable(repo, { files: filesUnder(repo.root), log: repo.git('log', '--format=%B'), status: repo.status() });

/** A tool may put the command's result under a key, or add to it, so their common keys are compared. */
function commonParts(ofCommand, ofTool) {
  const inner = typeof ofTool.report === 'object' ? ofTool.report : ofTool;
  const keys = Object.keys(ofCommand).filter((key) => key in inner);
  return [ofCommand, inner].map((result) => Object.fromEntries(keys.map((key) => [key, result[key]])));
}

test.each(Object.entries(ROWS_BY_ROLE))('the tools of the role %s do what their commands do', async (role, rows) => {
  const ofPerson = Object.assign(Object.create(TestRepo.prototype), { root: copyDemo() });
  if (role === 'troubleshooter')
    ofPerson.tend('fault', 'run', '--alert', 'AD000101', '--device', 'unlisted', '--var', 'incident_id=INC-1');
  const ofAgent = ofPerson.copy();
  ofAgent.status();
  const agent = await connect(ofAgent, '--role', role);
  for (const row of rows) {
    if (typeof row === 'function') {
      for (const repo of [ofPerson, ofAgent]) row(repo);
      continue;
    }
    const name = `${row.command} ${row.words.join(' ')}`;
    const { status, stdout, stderr } = await startTend(ofPerson.root, [
      ...row.command.split(' '),
      ...row.words,
      '--json',
    ]).done;
    const { isError, summary, result } = await agent.answer(row.tool, row.input);
    // As in repovine, a merge that fails is an ordinary answer.
    const hasFailed = isError === true || result.merge?.status === 'error';
    const message = /^tend: (.*)/m.exec(stderr)?.[1];
    expect
      .soft([message !== undefined, hasFailed], `${name}: ${stderr} ${summary}`)
      .toEqual([!row.isGood, !row.isGood]);
    if (!row.isGood) {
      expect
        .soft([status > 0, comparable(ofAgent, summary)], name)
        .toEqual([true, comparable(ofPerson, message ?? '')]);
      continue;
    }
    const [commandPart, toolPart] = commonParts(JSON.parse(stdout || '{}'), result);
    expect.soft(Object.keys(commandPart), name).not.toEqual([]);
    expect.soft(comparable(ofAgent, toolPart), name).toEqual(comparable(ofPerson, commandPart));
  }
  expect(stateOf(ofAgent)).toEqual(stateOf(ofPerson));
});

test('the table has a good row for every tool that is also a command', async () => {
  const rows = Object.values(ROWS_BY_ROLE).flat();
  const missing = (await allOperations())
    .flatMap(({ command, tools }) => (command ? tools.map(({ name }) => ({ command, name })) : []))
    .filter(({ command, name }) => !rows.some((row) => row.isGood && row.command === command && row.tool === name));
  expect(missing).toEqual([]);
});
