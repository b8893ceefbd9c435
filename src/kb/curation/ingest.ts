import { posix } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { attempt, orUndefined, TendError } from '../../base/errors.ts';
import { isObject, type JsonObject, listOf, own, prettyJson } from '../../base/json.ts';
import { collapseSpace, plural, unusedName } from '../../base/text.ts';
import { withProperties } from '../pages/front-matter.ts';
import { nameOf, type Page, parsePage, propertyOf } from '../pages/page.ts';
import { escapeMarkdown } from '../pages/syntax.ts';
import { HOT, LOG, MANIFEST, WIKI } from '../places.ts';
import { isContent, isOfType } from '../vault/layout.ts';
import { Mentions } from '../vault/mentions.ts';
import { keyOf } from '../vault/resolver.ts';
import { hashOf, listSources, type Manifest, readManifest, sourceBytes, stateOf } from '../vault/sources.ts';
import { requireLayout, type Vault } from '../vault/vault.ts';
import { VaultDraft } from './draft.ts';
import { fromVault, type Incoming, textOf } from './incoming.ts';
import { addToIndexes } from './indexes.ts';
import { nameFor } from './names.ts';
import { addLogEntry, updateHotCache } from './records.ts';
import { openingOf, refreshedPageText, type SourceText, sourcePageText, storedSource, titleOf } from './source-page.ts';

const NAMED_IN_CACHE = 5;

export interface IngestRequest {
  /** The default is the new and changed sources in `.raw/`. */
  sources?: Incoming[];
  force?: boolean;
  /** The insight is one sentence for the log and the hot cache. */
  insight?: string;
}

export interface IngestResult {
  ingested: { source: string; page: string; mentions: string[] }[];
  unchanged: string[];
  failed: string[];
}

interface IngestedSource extends SourceText {
  hash: string;
  page: string;
  isNew: boolean;
  oldOpening: string | undefined;
}

/** Collects the edits for ingesting one or more sources. */
class Ingestion {
  readonly draft: VaultDraft;
  readonly added: IngestedSource[] = [];
  readonly unchanged: string[] = [];
  readonly warnings: string[] = [];
  private readonly manifest: Manifest;
  private readonly mentions: Mentions;
  private readonly byRawFile: Map<string | undefined, Page>;
  private readonly newNames = new Set<string>();

  constructor(vault: Vault, manifest: Manifest, now: Date) {
    this.draft = new VaultDraft(vault, now);
    this.manifest = manifest;
    this.mentions = new Mentions(
      vault.pages.filter((page) => isContent(vault, page.path) && !isOfType(page, 'source')),
    );
    this.byRawFile = new Map(
      vault.pages.filter((page) => isOfType(page, 'source')).map((page) => [propertyOf(page, 'raw_file'), page]),
    );
  }

  add(incoming: Incoming, force: boolean): void {
    const { draft } = this;
    const path = incoming.isInVault ? incoming.path : this.rawPathFor(incoming);
    if (this.added.some((source) => source.path === path)) return;
    if (!force && stateOf(this.manifest, path, () => incoming.bytes) === 'ingested')
      return void this.unchanged.push(path);
    const text = textOf(incoming, incoming.isInVault ? draft.vault.fileOf(path) : posix.basename(incoming.path));
    const source: SourceText = {
      path,
      document: text === undefined ? undefined : parsePage(path, text),
      mentioned: this.mentions.within(text ?? '').map(({ page }) => page),
      image: incoming.image?.path,
    };
    const known = this.pageOf(path);
    const page = known?.path ?? `${WIKI}/sources/${this.freeName(titleOf(source))}.md`;
    if (incoming.image && !known) draft.create(incoming.image.path, incoming.image.bytes);
    if (known) {
      const refreshed = refreshedPageText(draft, source, known);
      draft.put(
        page,
        known.properties.has('ingested') ? withProperties(refreshed, page, { ingested: draft.today }) : refreshed,
      );
    } else draft.create(page, sourcePageText(draft, source, nameOf(page)));
    if (!known && path !== incoming.path && own(this.manifest.sources, incoming.path))
      this.warnings.push(
        `${draft.vault.fileOf(incoming.path)} has other content, so this is a new source beside it. If it is a new version, run \`tend undo\`, copy it over that file, and ingest that.`,
      );
    if (!draft.exists(path)) draft.create(path, incoming.bytes);
    this.added.push({
      ...source,
      hash: hashOf(incoming.bytes),
      page,
      isNew: !known,
      oldOpening: known && openingOf(storedSource(source, known)),
    });
  }

  /** Updates the indexes, the log, the hot cache and the manifest, once for all sources. */
  record(insight: string | undefined): void {
    const { draft, added, manifest } = this;
    const links = (paths: string[]): string => paths.map((path) => draft.resolver.linkTo(path)).join(', ');
    const pages = added.map(({ page }) => page);
    addToIndexes(
      draft,
      added.map((source) => ({ path: source.page, summary: openingOf(source), oldSummary: source.oldOpening })),
    );
    const more = pages.length > NAMED_IN_CACHE ? ` and ${pages.length - NAMED_IN_CACHE} more` : '';
    updateHotCache(draft, `Ingested ${links(pages.slice(0, NAMED_IN_CACHE))}${more}.`, insight);
    const [only] = added.length === 1 ? added : [];
    addLogEntry(
      draft,
      only ? 'ingest' : 'batch ingest',
      only ? escapeMarkdown(titleOf(only)) : plural(added.length, 'source'),
      {
        [only ? 'Source' : 'Sources']: added.map(({ path }) => `\`${path.replace(/[`\n]/g, ' ')}\``).join(', '),
        Summary: links(pages),
        'Pages created': links(added.flatMap(({ page, isNew }) => (isNew ? page : []))) || 'none',
        'Pages updated': links(draft.edited) || 'none',
        'Key insight': insight ?? 'not recorded',
      },
    );
    const shared = draft.edited.filter((path) => !pages.includes(path));
    const entries = added.map(({ path, hash, page, isNew }): [string, JsonObject] => {
      const old = own(manifest.sources, path);
      const created = isNew ? [page] : (own(old, 'pages_created') ?? []);
      return [
        path,
        {
          ...(isObject(old) && old),
          hash,
          ingested_at: draft.today,
          pages_created: created,
          pages_updated: isNew ? shared : [page, ...shared],
        },
      ];
    });
    draft.put(
      MANIFEST,
      prettyJson({ ...manifest.whole, sources: { ...manifest.sources, ...Object.fromEntries(entries) } }),
    );
  }

  /**
   * Returns the path for a new source. A raw file is never replaced, so a different file of the same name gets a
   * number.
   */
  private rawPathFor({ path, bytes }: Incoming): string {
    const { draft } = this;
    const { dir, name, ext } = posix.parse(path);
    const isOther = (place: string): boolean =>
      draft.created.has(place) || (draft.exists(place) && !sourceBytes(draft.vault, place).equals(bytes));
    return unusedName(`${dir}/${name}`, (stem) => isOther(stem + ext), '-') + ext;
  }

  private pageOf(path: string): Page | undefined {
    const created = own(own(this.manifest.sources, path), 'pages_created');
    const recorded = listOf(created).flatMap((page) => this.draft.vault.page(String(page)) ?? []);
    return this.byRawFile.get(path) ?? recorded.find((page) => isOfType(page, 'source'));
  }

  private freeName(title: string): string {
    const { vault } = this.draft;
    // A title can be a reserved file name, such as "AUX", and there is nobody to ask for another.
    const wanted = orUndefined(() => nameFor(title)) ?? nameFor(`${title} (source)`);
    const isTaken = (name: string): boolean =>
      this.newNames.has(keyOf(name)) ||
      vault.resolver.named(`${name}.md`).length > 0 ||
      vault.withAlias(name).length > 0;
    let name = wanted;
    for (let count = 1; isTaken(name); count++) name = `${wanted} (source${count > 1 ? ` ${count}` : ''})`;
    this.newNames.add(keyOf(name));
    return name;
  }
}

/** Plans the ingest of sources. A source that cannot be read does not stop the others. */
export function planIngest(
  vault: Vault,
  { sources, force = false, insight }: IngestRequest,
  now: Date,
): Plan<IngestResult> {
  const manifest = readManifest(requireLayout(vault));
  const run = new Ingestion(vault, manifest, now);
  const waiting =
    sources ?? listSources(vault, manifest).flatMap(({ path, state }) => (force || state !== 'ingested' ? path : []));
  const failures = waiting
    .map((source) => attempt(() => run.add(typeof source === 'string' ? fromVault(vault, source) : source, force)))
    .filter((outcome) => outcome instanceof TendError);
  const { draft, added, unchanged } = run;
  if (failures[0] && waiting.length === 1) throw failures[0];
  if (added.length > 0) run.record(collapseSpace(insight ?? '') || undefined);
  const what = added.length === 1 ? nameOf(added[0]?.page ?? '') : plural(added.length, 'source');
  const idleSummary =
    unchanged.length > 0
      ? `${plural(unchanged.length, 'source is', 'sources are')} unchanged. Use --force to ingest again.`
      : 'Nothing was ingested: no readable source is waiting.';
  const unreadable = [LOG, HOT].filter((path) => added.length > 0 && !vault.page(path));
  return {
    set: { title: `ingest ${what}`, changes: draft.setUpdatedDates().changes() },
    summary: added.length > 0 ? `Ingested ${what}.` : idleSummary,
    warnings: [
      ...run.warnings,
      ...failures.map(({ message }) => `Left out: ${message}`),
      ...unreadable.map((path) => `${vault.fileOf(path)} cannot be read, so it is not updated.`),
    ],
    result: {
      ingested: added.map(({ path, page, mentioned }) => ({
        source: vault.fileOf(path),
        page: vault.fileOf(page),
        mentions: mentioned.map(({ name }) => name),
      })),
      unchanged: unchanged.map((path) => vault.fileOf(path)),
      failed: failures.map(({ message }) => message),
      ...draft.report(),
    },
  };
}
