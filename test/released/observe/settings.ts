import { checkRepository } from '../../../dist/index.js';
import { TestRepo } from '../../support/repo.ts';
import { SHOP } from '../../support/shop.ts';
import { entry, STORE, storeText } from '../../support/stores.ts';
import { cleanDemo } from './demo.ts';

const houseRules = (prefix) =>
  [
    'allowed_values.severity',
    'allowed_values.platforms',
    'allowed_values.component',
    'allowed_values.os_types',
    'required_fields',
    'required_sections',
  ].map((key) => [`${prefix}.${key}`, ['name']]);

/** These are the settings that the program validates, each with the values that it has to accept. */
const VALIDATED = {
  'tend.config.yml': [
    ['version', 1],
    ['kb.severity.alerts.*', 'SEV-2', 2],
    ['kb.severity.signatures.*', 'SEV-2', 2],
    ['faults.approval_minutes', 0.5, 10_080],
    ['faults.approvers', ['oncall@example.org']],
    ['agents.models.cheap', 'provider/small'],
    ['agents.models.strong', 'provider/large'],
    ['agents.timeout_minutes', 0.5, 600],
    ['factory.repository', 'owner/name'],
    ['factory.bot', 'bot', '@bot'],
    ['factory.command', '/bot'],
    ['factory.labels.plan', 'plan-it'],
    ['factory.labels.build', 'build-it'],
    ['factory.trusted', ['owner', 3]],
    ['factory.ignored', ['owner', 3]],
    ['factory.protected_paths', ['deploy']],
    ['factory.limits.run_minutes', 0.5, 600],
    ['factory.limits.run_cost', 0.5],
    ['factory.limits.issue_cost', 0.5],
    ['factory.limits.runs_per_hour', 12],
    ['devices.*.via', 'ssh', 'radkit', 'simulated'],
    ['devices.*.platform', 'frr', 'iosxr', 'iosxe', 'IOS-XR'],
    ['devices.*.host', '192.0.2.1', '2001:db8::1', 'edge-1.example.org'],
    ['devices.*.port', 22],
    ['devices.*.user', 'netops'],
    ['devices.*.host_key', `SHA256:${'A'.repeat(43)}`],
    ['devices.*.password_env', 'TEND_DEVICE_EDGE'],
    ['devices.*.key_file', 'keys/edge'],
    ['devices.*.timeout_seconds', 0.5, 3600],
    ['devices.*.log_command', 'show logging'],
    ['devices.*.log_file', 'logs/edge.log'],
    ['devices.*.log_utc_offset', -12, 5.5, 14],
  ],
  'repovine.config.json': [
    ['workspace.annotationsFile', STORE],
    ['build.scan.include', ['src/**'], [{ path: 'src/**', scope: 'infra' }]],
    ['build.scan.exclude', ['vendor/**']],
    ['annotations.propagation.consumerReachMaxDepth', 2],
    ['annotations.propagation.hubModulesDeny', ['mod:shop/src/a']],
  ],
  'ia-config.yml': [...houseRules('rules'), ...houseRules('artifact_rules.*')],
};

/** Returns the text of a file that sets one key. JSON is also YAML. */
function fileWith(path, value) {
  const settings = path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);
  // A device is not valid without these two.
  if (settings.devices) settings.devices['*'] = { host: '192.0.2.1', user: 'netops', ...settings.devices['*'] };
  return JSON.stringify(settings);
}

/** A key that is ignored would be accepted too, so each also has to refuse a value of the wrong type. */
async function validatedFacts() {
  const repo = new TestRepo({
    ...SHOP,
    [STORE]: storeText({ 'mod:shop/src/a': entry({}) }),
    'ia-drafts/.gitignore': '',
  });
  const accepts = async (file, path, value) => {
    repo.write({ [file]: fileWith(path, value) });
    const findings = await checkRepository(repo.root);
    repo.write({ [file]: null });
    return !findings.some((finding) => finding.file === file && finding.severity === 'error');
  };
  const facts = [];
  for (const [file, settings] of Object.entries(VALIDATED)) {
    for (const [path, ...values] of settings) {
      if (!(await accepts(file, path, { wrong: [] }))) facts.push(`${file} ${path} is read`);
      for (const value of values)
        if (await accepts(file, path, value)) facts.push(`${file} ${path} accepts ${JSON.stringify(value)}`);
    }
  }
  return facts;
}

/** The other settings take nearly any value, so each is given one that has to show in a command's output. */
async function effectFacts() {
  const repo = await cleanDemo();
  const facts = [];
  const look = async (file, args, signs) => {
    const { stdout } = await repo.run(...args, '--json');
    for (const [path, sign] of Object.entries(signs)) if (sign.test(stdout)) facts.push(`${file} ${path} is read`);
  };
  repo.write({
    'ia-config.yml': JSON.stringify({
      workspace: { customer: 'Acme' },
      defaults: { author: 'Ada', severity: 'MINOR', platforms: ['X-9000'], os_types: ['X-OS'], tags: ['x-tag'] },
      rules: { naming_prefix: 'ALL_' },
      artifact_rules: { repair_action_workflow: { naming_prefix: 'FIX_' } },
    }),
  });
  await look('ia-config.yml', ['ia', 'new', '%ENVMON-PSU_FAILED : Power supply 0/PM1 gives 0 volts', '--dry-run'], {
    'workspace.customer': /acme/i,
    'defaults.author': /Ada/,
    'defaults.severity': /MINOR/,
    'defaults.platforms': /X-9000/,
    'defaults.os_types': /X-OS/,
    'defaults.tags': /x-tag/,
  });
  await look('ia-config.yml', ['ia', 'validate'], {
    'rules.naming_prefix': /ALL_/,
    'artifact_rules.*.naming_prefix': /FIX_/,
  });

  const registry = '.ciagent/config.json';
  repo.commit({
    [registry]: JSON.stringify({
      projects: [{ slug: 'unwritten', name: 'Not Yet' }, { slug: 'network' }, { slug: 'shop' }],
      active_project: 'shop',
      autonomy: { decision_confidence_threshold: 0.99 },
    }),
  });
  await look(registry, ['plan', 'list'], { 'projects[].slug': /unwritten/, 'projects[].name': /Not Yet/ });
  await look(registry, ['plan', 'show'], { active_project: /"slug": ?"shop"/ });
  const decision = ['decision', 'Keep cents', '--rationale', 'Exact', '--confidence', '0.98', '--dry-run'];
  await look(registry, ['plan', 'record', ...decision], { 'autonomy.decision_confidence_threshold': /E-002/ });
  return facts;
}

export const observeSettings = async () => [...(await validatedFacts()), ...(await effectFacts())];
