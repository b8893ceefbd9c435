import { readFileSync } from 'node:fs';
import * as tend from '../../../dist/index.js';
import { ALERT } from '../../support/faults.ts';
import { STORE, summaries } from '../../support/stores.ts';
import { cleanDemo } from './demo.ts';
import { shapeFacts } from './shape.ts';

const PACKAGE = new URL('../../../package.json', import.meta.url);

/** Returns the names that a declaration file exports, and those of the files that it exports whole. */
function declaredNames(file) {
  const text = readFileSync(file, 'utf8');
  const captured = (pattern) => [...text.matchAll(pattern)].map(([, first]) => first);
  const listed = captured(/^export (?:type )?\{(.*?)\}/gms).flatMap((list) => list.match(/\w+(?=\s*(,|$))/g) ?? []);
  const declared = captured(/^export (?:declare )?(?:function|class|const|interface|type) (\w+)/gm);
  const wholeFiles = captured(/^export (?:type )?\* from '(.*)\.[jt]s'/gm);
  return [...listed, ...declared, ...wholeFiles.flatMap((path) => declaredNames(new URL(`${path}.d.ts`, file)))];
}

function exportFacts() {
  const { exports, bin } = JSON.parse(readFileSync(PACKAGE, 'utf8'));
  return [
    ...Object.keys(exports).map((path) => `package exports ${path}`),
    ...Object.keys(bin).map((name) => `package installs ${name}`),
    ...Object.entries(tend).map(([name, value]) => `export ${name} ${typeof value}`),
    ...declaredNames(new URL(exports['.'].types, PACKAGE)).map((name) => `declaration ${name}`),
  ];
}

/** Calls each function and public method. Listing a prototype would also pin the methods that are private. */
async function callFacts() {
  const repo = await cleanDemo();
  repo.git('config', 'user.name', 'Test agent');
  repo.git('config', 'user.email', 'agent@example.invalid');
  for (const branch of ['phase/02-prices', 'milestone/v0.1-first']) repo.git('branch', `shop/${branch}`);
  const facts = [];
  const callsOn =
    (target, prefix) =>
    async (name, ...args) => {
      if (typeof target[name] !== 'function') return undefined;
      const returned = target[name](...args);
      const value = await returned;
      facts.push(...shapeFacts(`${prefix}${name} ${returned instanceof Promise ? 'resolves to' : 'returns'}`, value));
      return value;
    };

  const call = callsOn(tend, '');
  const { base, ours, theirs } = summaries();
  await call('checkRepository', repo.root);
  await call('mergeAnnotations', { base: base[STORE], ours: ours[STORE], theirs: theirs[STORE] });
  await call('contextStatus', repo.root);
  await call('bootstrapContext', repo.root, { refresh: true });
  await call('matchFault', repo.root, { id: 'AD000101' });
  await call('matchFault', repo.root, { lines: [JSON.parse(repo.read(ALERT)).result._raw] });
  await call('kbContext', repo.root, { alert: 'AD000101', device: 'edge-1', at: '2026-11-02T08:15Z' });

  await repo.run('plan', 'record', 'compound', 'Totals drift', '--solution', 'Round once', '--type', 'bug');
  const log = callsOn(new tend.GitContext(repo.root, 'shop'), 'GitContext.');
  for (const name of [
    'isGitRepo',
    'getCurrentBranch',
    'getRecentCommits',
    'getLatestCiCommit',
    'getBranches',
    'getPhaseBranches',
    'getMilestoneBranches',
    'reconstructState',
    'getDecisions',
    'getEscalations',
    'getRequirementsCoverage',
    'getLessons',
    'getCompounds',
  ])
    await log(name);

  const files = callsOn(new tend.CiFiles(repo.root), 'CiFiles.');
  for (const name of ['isInitialized', 'ensureCIDir', 'listProjects']) await files(name);
  for (const document of ['ProjectMd', 'RoadmapMd', 'RequirementsMd', 'ArchitectureMd'])
    await files(`write${document}`, await files(`read${document}`), 'It is written again');
  await files('updatePhaseStatus', 2, 'complete');
  await files('updateRequirementStatus', 'CAT-01', 'blocked');
  await files('addProject', 'depot', 'Depot');
  await files('setActiveProject', 'shop');
  const failure = await files('setActiveProject', 'nowhere').catch((error) => error);
  if (tend.TendError && failure instanceof tend.TendError)
    facts.push('CiFiles.setActiveProject rejects with TendError');

  const roadmap = repo.read('.ciagent/shop/ROADMAP.md');
  repo.git('rm', '-r', '--force', '.ciagent');
  repo.commit({ '.ciagent/ROADMAP.md': roadmap });
  await files('migrateFlatToProject', 'shop');
  return facts;
}

export const observeLibrary = async () => [...exportFacts(), ...(await callFacts())];
