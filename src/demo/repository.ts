import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { assetUrl } from '../base/assets.ts';
import { writeFiles } from '../base/changes/apply.ts';
import { writeWorkFile } from '../base/changes/work-files.ts';
import { readText } from '../base/files.ts';
import { writeLocalConfig } from '../base/git/config.ts';
import { isolatedGit } from '../base/git/porcelain.ts';
import { openRepo } from '../base/git/repo.ts';
import { git, runGit } from '../base/git/run.ts';
import { isObject, parseOrUndefined } from '../base/json.ts';
import { HOUR_MS } from '../base/times.ts';
import { annotationOf, planWrite } from '../engine/annotations/editing/write.ts';
import { findNode } from '../engine/annotations/freshness/find.ts';
import { Session } from '../engine/annotations/session.ts';
import { serializeStore, setEntry } from '../engine/annotations/store/store.ts';
import { planBootstrap } from '../engine/bootstrap/changes.ts';
import { readStatus } from '../engine/bootstrap/status.ts';
import { printBlock } from '../engine/planning/blocks.ts';
import type { CiBlock } from '../engine/planning/models.ts';
import { LOGS } from '../fault/places.ts';
import { gitignoreChanges } from '../ia/curation/drafts.ts';
import { indexChanges } from '../ia/curation/indexes.ts';
import { loadLibrary } from '../ia/files/library.ts';
import { Reader } from '../ia/files/reader.ts';
import { planFixes } from '../kb/curation/fixes.ts';
import { planInit } from '../kb/curation/init.ts';
import { lint } from '../kb/lint/lint.ts';
import { DEFAULT_VAULT } from '../kb/places.ts';
import { loadVault } from '../kb/vault/load.ts';
import { addSampleThreads } from './factory.ts';

/** The path is relative to the bundle in `dist/`. */
const EXAMPLES = fileURLToPath(assetUrl('../examples/shop'));
const NETWORK = join(EXAMPLES, '../network');

interface Step {
  folder: string;
  author: string;
  subject: string;
  hoursAgo: number;
  deletes?: string[];
  /** The planning block in the step's commit message. */
  block?: Partial<CiBlock>;
}

const START: Step = {
  folder: 'start',
  author: 'Mapping agent',
  subject: 'Describe the shop',
  hoursAgo: 72,
  block: {
    phase: '1',
    status: 'complete',
    decisions: [
      {
        id: 'D-001',
        decision: 'Keep money in whole cents',
        rationale: 'Sums of floats drift',
        confidence: 0.95,
        alternatives: ['a decimal library'],
      },
    ],
    requirements: { covered: ['CAT-01', 'CAT-02'], partial: [] },
  },
};
/** This step updates no annotations, which leaves some stale and two orphaned. */
const TIDY: Step = {
  folder: 'tidy',
  author: 'Tidying agent',
  subject: 'Round half to even, and tidy the catalog',
  hoursAgo: 50,
  deletes: ['src/catalog/search.ts', 'src/catalog/export.ts'],
  block: {
    phase: '2',
    status: 'plan',
    decisions: [
      {
        id: 'D-002',
        decision: 'Round half to even',
        rationale: 'Rounding up favours the shop over many lines',
        confidence: 0.8,
        alternatives: ['half up'],
      },
    ],
    lessons: ['Math.round takes -0.5 and 0.5 in the same direction'],
  },
};
const COUPONS: Step = { folder: 'coupons', author: 'Coupon agent', subject: 'Take coupons at checkout', hoursAgo: 3 };
const TAX: Step = {
  folder: 'tax',
  author: 'Tax agent',
  subject: 'Charge tax by region',
  hoursAgo: 26,
  block: {
    phase: '2',
    status: 'execute',
    escalations: [
      {
        id: 'E-001',
        type: 'low_confidence_decision',
        description: 'Is tax charged before or after a coupon?',
        resolution: 'pending',
      },
    ],
    requirements: { covered: ['PRICE-01'], partial: [] },
  },
};

/** The demo must come out the same whatever the user's own git settings are. */
const SETTINGS = {
  'user.name': 'tend demo',
  'user.email': 'demo@example.invalid',
  'commit.gpgSign': 'false',
  'core.autocrlf': 'false',
  'core.hooksPath': '.git/hooks',
  'core.attributesFile': '.git/info/attributes',
  'core.excludesFile': '.git/info/exclude',
  'rerere.enabled': 'false',
  'merge.verifySignatures': 'false',
};

/** Writes a step's annotations as an agent would. A value of `null` deletes one. */
async function writeAnnotations(session: Session, { folder }: Step, time: Date): Promise<void> {
  const annotations = parseOrUndefined(readText(join(EXAMPLES, `${folder}.notes.json`)));
  if (!isObject(annotations)) return;
  const catalog = await session.catalog();
  const { store, path } = catalog.working;
  for (const [id, changed] of Object.entries(annotations)) {
    const status = findNode(catalog, id);
    const write = isObject(changed) && ({ kind: 'whole', fields: { ...annotationOf(status), ...changed } } as const);
    setEntry(store, id, write ? planWrite(catalog, status, write, time).entry : undefined);
  }
  writeFileSync(join(session.repo.root, path), serializeStore(store));
}

/** Adds the fault artifacts and their indexes, and keeps their drafts out of git. */
function addNetwork(root: string, now: Date): void {
  const reader = new Reader(root);
  const ignoring = gitignoreChanges(reader);
  cpSync(NETWORK, root, { recursive: true });
  // The log folder is created now, because creating it in the first session would make the context stale.
  mkdirSync(join(root, LOGS), { recursive: true });
  const index = indexChanges(loadLibrary(reader), { url: '', defaultBranch: 'main' }, now);
  for (const change of [...ignoring, ...index]) writeWorkFile(root, change, change.after);
}

/** Adds the files that every vault starts with, and lists the example pages in the vault's indexes. */
async function addVault(root: string, now: Date): Promise<void> {
  const place = { root, folder: DEFAULT_VAULT };
  writeFiles(root, planInit(await loadVault(place), now).set);
  const vault = await loadVault(place);
  const unlisted = (await lint(vault)).findings.filter(({ rule }) => rule === 'unlisted-page');
  writeFiles(root, planFixes(vault, unlisted, now).set);
}

/** Builds a real repository that has stopped in the merge of two branches that agents annotated. */
export async function buildDemo(folder: string, now: Date): Promise<void> {
  await git(folder, ['init', '--quiet', '--template=', '--initial-branch=main']);
  const repo = await openRepo(folder);
  for (const [key, value] of Object.entries(SETTINGS)) await writeLocalConfig(repo, key, value);
  const client = await isolatedGit(repo.root);
  const session = new Session(repo, { keepsCache: true });
  const commit = async (step: Step): Promise<void> => {
    const time = new Date(now.getTime() - step.hoursAgo * HOUR_MS);
    for (const file of step.deletes ?? []) rmSync(join(repo.root, file));
    cpSync(join(EXAMPLES, step.folder), repo.root, { recursive: true });
    await writeAnnotations(session, step, time);
    if (step === START) writeFiles(repo.root, (await planBootstrap(await readStatus(repo.root), false, time)).set);
    await git(repo.root, ['add', '--all']);
    const block = step.block ? [printBlock({ project: 'shop', milestone: 'v0.1', ...step.block })] : [];
    await client.commit([step.subject, ...block], {
      '--author': `${step.author} <agent@example.invalid>`,
      '--date': time.toISOString(),
    });
  };

  addNetwork(repo.root, now);
  await addVault(repo.root, now);
  addSampleThreads(repo, join(EXAMPLES, '../factory'), now);
  await commit(START);
  await commit(TIDY);
  await client.checkoutLocalBranch('coupons');
  await commit(COUPONS);
  await client.checkout('main');
  await commit(TAX);
  await runGit(repo.root, ['merge', '--no-ff', '--no-edit', 'coupons']);
}
