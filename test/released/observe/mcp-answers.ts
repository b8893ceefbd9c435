import { connect } from '../../support/agent.ts';
import { PSU_LINE, TESTS, unnumberedTests } from '../../support/artifacts.ts';
import { ALERT } from '../../support/faults.ts';
import { ROADMAP } from '../../support/plans.ts';
import { STORE } from '../../support/stores.ts';
import { cleanDemo, mergingDemo } from './demo.ts';
import { shapeFacts } from './shape.ts';

const MONEY = 'mod:shop/src/money';
const VIEWS = ['coverage', 'queue', 'derived-review', 'orphans', 'risk-scope-candidates', 'carrier-gaps', 'all'];

async function annotations(call, repo) {
  await call('get_annotation_merge_status');
  await call('merge_annotations', { dryRun: true });
  await call('merge_annotations');
  await call('get_annotation_merge_status');
  await call('validate_annotations');
  await call('inspect_node', { nodeId: 'mod:shop/src/cart/total' });

  repo.git('reset', '--hard');
  repo.write({
    'src/money.ts': `${repo.read('src/money.ts')}export const zero = register(0);\n`,
    'src/billing/payment.ts': null,
  });
  // These two arguments are repovine's, and are accepted although no schema lists them.
  await call('inspect_node', {
    nodeId: MONEY,
    includeBody: true,
    bodyLimit: 20,
    exportLimit: 1,
    durable: true,
    responseFormat: 'json',
  });
  await call('inspect_node', { nodeId: MONEY, grepBody: 'export' });
  await call('inspect_node', { nodeId: 'mod:shop/src/nowhere' });
  await call('read_annotations', { paths: ['src/money.ts'] });
  await call('analyze_dependencies', { scope: 'src/money.ts' });
  await call('map_context');
  await call('get_config_surface');
  await call('search_context', { query: 'cart', limit: 1 });
  for (const view of VIEWS) await call('get_annotation_status', { view, limit: 3 });
  await call('get_annotation_status', { view: 'propagation-preview', from: MONEY });
  await call('validate_annotations', { scope: ['src'] });
  await call('write_annotation', {
    nodeId: MONEY,
    annotation: { summary: 'Holds amounts as whole cents.', keyExports: { missing: 'It is not exported.' } },
  });
  await call('write_annotation', { nodeId: 'mod:shop/src/cart/total', refreshImportBaseline: true });
  repo.git('mv', 'src/billing/invoice.ts', 'src/billing/bill.ts');
  await call('refresh_context', { cleanupOrphans: true });
  repo.write({ [STORE]: '{' });
  await call('get_annotation_merge_status');
  await call('merge_annotations');
}

async function planning(call, repo) {
  await call('context_status');
  await call('context_check');
  await call('context_bootstrap', { refresh: true });
  await call('context_freeze', { file: 'architecture' });
  await call('plan_record', { kind: 'decision', text: 'Keep cents', rationale: 'Exact', confidence: 0.9 });
  await call('plan_set_phase', { number: 2, status: 'complete' });
  await call('plan_set_requirement', { id: 'CAT-01', status: 'blocked' });
  await call('plan_write', { document: 'roadmap', text: `${repo.read(ROADMAP)}\nMore to come.\n` });
  await call('plan_show');
  await call('plan_log');
  await call('plan_check');
  await call('plan_add_phase', { name: 'Shipping' });
  await call('plan_add_requirement', { text: 'An order is shipped' });
  await call('plan_init', { name: 'Depot' });
}

async function artifacts(call, repo) {
  await call('ia_match', { event_texts: [JSON.parse(repo.read(ALERT)).result._raw] });
  await call('ia_list');
  await call('ia_show', { id: 'AD000101' });
  await call('ia_validate');
  await call('ia_test', { scope: 'ia-drafts' });
  await call('ia_start');
  await call('ia_research', { issue: 'fan noise' });
  await call('ia_new', { line: PSU_LINE, name: 'PSU' });
  await call('ia_add', { what: 'step', draft: 'psu' });
  await call('ia_optimize', { guide: 'psu' });
  await call('ia_write', { path: 'ia-drafts/AD000000-psu/RG000000-psu.md', content: '# A guide\n' });
  await call('ia_publish', { drafts: ['fan-slow'] });
  await call('ia_revise', { id: 'AD000101' });
  const guide = 'ia-drafts/AD000101-bgp-neighbor-shutdown-frr/RG000101-bgp-neighbor-shutdown-frr.md';
  repo.write({ [guide]: `${repo.read(guide)}\nAsk the desk first.\n` });
  await call('ia_publish', { drafts: ['AD000101'] });
  await call('ia_index');
  await call('ia_revise', { id: 'AD000101' });
  await call('ia_write', {
    path: TESTS.replace('intelligence-artifacts', 'ia-drafts'),
    content: unnumberedTests(repo),
  });
  await call('ia_validate');
  await call('ia_explore');
}

async function knowledgeBase(call) {
  await call('kb_context', { alert_def_id: 'AD000101', device_hostname: 'edge-1', time: '2026-11-02T08:15Z' });
  await call('kb_query', { question: 'what is the response time for SEV-2?' });
  await call('kb_search', { text: 'neighbour', limit: 1 });
  await call('kb_list');
  await call('kb_lint', { limit: 3 });
  await call('kb_fix');
  await call('kb_report');
  await call('kb_init');
  await call('kb_ingest');
  await call('kb_save', { title: 'Fan Notes', text: 'The fans are loud.' });
  await call('kb_new', { type: 'concept', title: 'Airflow' });
  await call('kb_set', { page: 'Airflow', key: 'status', value: 'mature' });
  const { text, version } = await call('kb_read', { page: 'edge-1' });
  await call('kb_write', { page: 'edge-1', text: `${text}\nIt is loud.\n`, version });
  await call('kb_rename', { page: 'Operations Desk', name: 'Night Desk' });
}

async function faults(call, repo) {
  const relay = await repo.serve();
  const { session_id: session } = await call('fault_start', { line: repo.read(ALERT) });
  await repo.reach('waiting');
  await call('fault_list');
  await call('fault_show', { session });
  await relay.kill();
}

/** Calls every tool, and describes its answers. */
export async function observeAnswers() {
  const facts = [];
  const observe = async (role, repo, scenario) => {
    const { answer } = await connect(repo, '--role', role);
    const call = async (tool, input = {}) => {
      const { isError, ...envelope } = await answer(tool, input);
      facts.push(...shapeFacts(`${tool} ${isError ? 'fails with' : 'answers'}`, envelope));
      return envelope.result;
    };
    await scenario(call, repo);
  };
  await observe('annotator', await mergingDemo(), annotations);
  await observe('planner', await cleanDemo(), planning);
  await observe('ia-curator', await cleanDemo(), artifacts);
  await observe('kb-curator', await cleanDemo(), knowledgeBase);
  await observe('troubleshooter', await cleanDemo(), faults);
  return facts;
}
