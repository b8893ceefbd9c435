import { attemptAsync, TendError } from '../base/errors.ts';
import { countOf, type Finding, findingFrom, formatFinding, summarizeCounts } from '../base/findings.ts';
import { type InboxItem, MAX_DETAILS } from '../base/inbox-item.ts';
import { plural } from '../base/text.ts';
import { toPublicFinding } from './lint/finding.ts';
import { type LintResult, lint } from './lint/lint.ts';
import { DEFAULT_VAULT, type VaultPlace } from './places.ts';
import { loadVault } from './vault/load.ts';
import type { Vault } from './vault/vault.ts';

export interface KbSnapshot extends LintResult {
  vault: Vault;
  /** This is the number of errors plus the number of sources to ingest. */
  needingWork: number;
  items: InboxItem[];
}

export async function readKb(place: VaultPlace, previous?: KbSnapshot): Promise<KbSnapshot> {
  const vault = await loadVault(place, previous?.vault);
  const result = await lint(vault);
  // A folder may be called kb by chance, and then its findings do not belong in the inbox.
  const isOurs = vault.hasLayout || place.folder !== DEFAULT_VAULT;
  const problems = isOurs ? result.findings.filter(({ severity }) => severity !== 'note') : [];
  const errors = countOf(problems, 'error');
  const { waiting } = result;
  const items: InboxItem[] = [
    {
      system: 'kb',
      title: `${summarizeCounts(problems)} in the knowledge base`,
      urgency: errors > 0 ? 'normal' : 'low',
      command: 'tend kb lint',
      details: problems.slice(0, MAX_DETAILS).map(formatFinding),
      destination: { to: 'kb', place: 'lint' },
    },
    {
      system: 'kb',
      title: `${plural(waiting.length, 'source')} to ingest`,
      urgency: 'low',
      command: 'tend kb ingest',
      details: waiting.slice(0, MAX_DETAILS).map(({ path, state }) => `${vault.fileOf(path)} (${state})`),
      destination: { to: 'kb', place: 'sources' },
    },
  ];
  return {
    ...result,
    vault,
    needingWork: errors + waiting.length,
    items: items.filter(({ details }) => details.length > 0),
  };
}

export async function checkKb(root: string): Promise<Finding[]> {
  const linted = await attemptAsync(
    loadVault({ root, folder: DEFAULT_VAULT }).then((vault) => (vault.hasLayout ? lint(vault) : undefined)),
  );
  return linted instanceof TendError
    ? [findingFrom(linted, DEFAULT_VAULT)]
    : (linted?.findings.map(toPublicFinding) ?? []);
}
