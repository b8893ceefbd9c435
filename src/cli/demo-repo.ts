import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readText } from '../base/files.ts';
import { writeLocalConfig } from '../base/git/config.ts';
import { openRepo, type Repo } from '../base/git/repo.ts';
import { git, porcelain, runGit } from '../base/git/run.ts';
import { isObject, type JsonObject, own } from '../base/json.ts';
import { DEFAULT_STORE } from '../engine/annotations/store/location.ts';
import { parseStore } from '../engine/annotations/store/parse.ts';
import { counterOf } from '../engine/annotations/store/schema.ts';
import { entryOf, serializeStore, setEntry } from '../engine/annotations/store/store.ts';
import { openSources } from '../engine/graph/sources.ts';

/** From the bundle in `dist/`. */
const EXAMPLES = fileURLToPath(new URL('../examples/shop', import.meta.url));
const HOUR_MS = 3_600_000;

interface Step {
  folder: string;
  author: string;
  subject: string;
  hoursAgo: number;
}

const START: Step = { folder: 'start', author: 'Mapping agent', subject: 'Describe the shop', hoursAgo: 72 };
const COUPONS: Step = { folder: 'coupons', author: 'Coupon agent', subject: 'Take coupons at checkout', hoursAgo: 3 };
const TAX: Step = { folder: 'tax', author: 'Tax agent', subject: 'Charge tax by region', hoursAgo: 26 };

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

/** Lays a step's notes over the store as an agent would: field by field, with `null` to delete a note. */
async function writeNotes(repo: Repo, { folder }: Step, time: string): Promise<void> {
  const path = join(repo.root, DEFAULT_STORE);
  const store = parseStore(readText(path), DEFAULT_STORE);
  const sources = await openSources(repo);
  const notes = JSON.parse(readFileSync(join(EXAMPLES, `${folder}.notes.json`), 'utf8')) as JsonObject;
  for (const [id, fields] of Object.entries(notes)) {
    const old = entryOf(store, id);
    const oldNote = own(old, 'annotation');
    const stamps = {
      contentHash: sources.hashOf(id) ?? 'unknown',
      pass: old ? counterOf(old, 'pass') + 1 : 1,
      updatedAt: time,
    };
    setEntry(
      store,
      id,
      isObject(fields) ? { ...stamps, annotation: { ...(isObject(oldNote) && oldNote), ...fields } } : undefined,
    );
  }
  writeFileSync(path, serializeStore(store));
}

/** A real repository, stopped in a real merge of two branches that agents annotated. */
export async function buildDemo(folder: string, now: Date): Promise<void> {
  await git(folder, ['init', '--quiet', '--template=', '--initial-branch=main']);
  const repo = await openRepo(folder);
  for (const [key, value] of Object.entries(SETTINGS)) await writeLocalConfig(repo, key, value);
  const client = await porcelain(repo.root);
  const commit = async (step: Step): Promise<void> => {
    const time = new Date(now.getTime() - step.hoursAgo * HOUR_MS).toISOString();
    cpSync(join(EXAMPLES, step.folder), repo.root, { recursive: true });
    await writeNotes(repo, step, time);
    await git(repo.root, ['add', '--all']);
    await client.commit(step.subject, { '--author': `${step.author} <agent@example.invalid>`, '--date': time });
  };

  await commit(START);
  await client.checkoutLocalBranch('coupons');
  await commit(COUPONS);
  await client.checkout('main');
  await commit(TAX);
  await runGit(repo.root, ['merge', '--no-ff', '--no-edit', 'coupons']);
}
