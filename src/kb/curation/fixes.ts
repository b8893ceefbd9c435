import type { Plan } from '../../base/changes/change-set.ts';
import { attempt, TendError } from '../../base/errors.ts';
import { groupBy } from '../../base/groups.ts';
import type { Json } from '../../base/json.ts';
import { plural } from '../../base/text.ts';
import type { Fix, KbFinding } from '../lint/finding.ts';
import { withProperties } from '../pages/front-matter.ts';
import { type Page, propertyOf, spliced } from '../pages/page.ts';
import { escapeMarkdown } from '../pages/syntax.ts';
import { WIKI } from '../places.ts';
import { isFolderIndex, usualTypeIn, wikiFolderOf } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';
import { VaultDraft } from './draft.ts';
import { addToIndexes, recount } from './indexes.ts';
import { summaryOf } from './summary.ts';
import { pageText } from './templates.ts';

function placeholders(page: Page, keys: string[], today: string): Record<string, Json> {
  const folder = wikiFolderOf(page.path);
  const type =
    page.type ||
    (isFolderIndex(page.path) ? 'folder-index' : (usualTypeIn(folder) ?? folder?.replace(/s$/, '') ?? 'meta'));
  const values: Record<string, Json> = {
    type,
    status: 'seed',
    created: propertyOf(page, 'updated')?.slice(0, 10) ?? today,
    updated: today,
    tags: [type],
  };
  return Object.fromEntries(keys.map((key) => [key, values[key] ?? '']));
}

/** Applies fixes to the draft, and returns a reason for each fix that could not be applied. */
export function applyFixes(draft: VaultDraft, fixes: Fix[]): string[] {
  const ofKind = <Kind extends Fix['kind']>(kind: Kind): Extract<Fix, { kind: Kind }>[] =>
    [...new Set(fixes)].filter((fix): fix is Extract<Fix, { kind: Kind }> => fix.kind === kind);
  // Splices go first, because their offsets refer to the text that was linted.
  for (const [path, ofPage] of groupBy(ofKind('splice'), (fix) => fix.path))
    draft.edit(path, ({ text }) =>
      spliced(
        text,
        ofPage.flatMap(({ splices }) => splices),
      ),
    );
  const refusals = ofKind('properties').map(({ path, keys }) =>
    attempt(() =>
      draft.edit(path, (page) =>
        withProperties(page.text, draft.vault.fileOf(path), placeholders(page, keys, draft.today)),
      ),
    ),
  );
  const stubs = ofKind('stub').map(({ name, folder }) => {
    const path = `${WIKI}/${folder}/${name}.md`;
    const body = `# ${escapeMarkdown(name)}\n\n> [!gap] Other pages link here, and nothing is written yet.`;
    draft.create(path, pageText(usualTypeIn(folder) ?? folder, name, draft.today, {}, body));
    return { path, summary: 'a stub' };
  });
  addToIndexes(draft, [
    ...ofKind('list').map(({ path }) => ({ path, summary: summaryOf(draft.vault.page(path)) })),
    ...stubs,
  ]);
  for (const folder of new Set(ofKind('recount').map((fix) => fix.folder))) recount(draft, folder);
  return refusals.flatMap((refused) => (refused instanceof TendError ? refused.message : []));
}

export function planFixes(vault: Vault, findings: KbFinding[], now: Date): Plan<{ fixed: number }> {
  const draft = new VaultDraft(vault, now);
  const fixes = findings.flatMap(({ fix }) => fix ?? []);
  const warnings = applyFixes(draft, fixes);
  const changes = draft.setUpdatedDates().changes();
  const fixed = changes.length > 0 ? fixes.length - warnings.length : 0;
  return {
    set: { title: `fix ${plural(fixed, 'finding')} in the vault`, changes },
    summary: fixed > 0 ? `Fixed ${plural(fixed, 'finding')}.` : 'No finding has a safe fix.',
    warnings,
    result: { fixed, ...draft.report() },
  };
}
