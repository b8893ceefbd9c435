import type { Plan } from '../../base/changes/change-set.ts';
import { prettyJson } from '../../base/json.ts';
import { tableRow } from '../../base/markdown-tables.ts';
import { plural } from '../../base/text.ts';
import { frontMatterOf } from '../pages/front-matter.ts';
import { HOT, INDEX, LOG, MANIFEST, OVERVIEW, RAW, TEMPLATES } from '../places.ts';
import { indexPathOf } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';
import { VaultDraft } from './draft.ts';
import { recount, titleOfFolder } from './indexes.ts';
import { builtInTemplate, pageText, TEMPLATE_TYPES } from './templates.ts';

/** Gives each folder's purpose, and says what belongs elsewhere. */
const FOLDERS = Object.entries({
  entities: ['Things with a name: devices, vendors, teams and tools', 'What happened to one is an incident'],
  concepts: ['Protocols and terms', 'The steps of a task are a runbook'],
  sources: ['One page for each document that was ingested', 'The documents themselves stay in `.raw/`'],
  incidents: ['One page for each past event', 'What keeps happening is a known issue'],
  runbooks: ['Procedures, step by step', 'Who may do them, and when, is a business rule'],
  'known-issues': ['Problems that recur, with their workarounds', 'A single occurrence is an incident'],
  'business-rules': ['Response times, escalation and change policy', 'How to do the work is a runbook'],
  comparisons: ['Options weighed against each other', 'The choice that was made is a decision, in `meta/`'],
  questions: ['Answers that are worth keeping', 'An answer that fits another folder goes there'],
  meta: ['Decisions, sessions and reports on the vault', 'Knowledge of the network goes elsewhere'],
});

const CONVENTIONS = `# Conventions

- Read \`wiki/hot.md\` first, then \`wiki/index.md\`. Answer from the vault alone, cite the page, and name what is missing.
- Never edit a file in \`.raw/\`, or an old entry of \`wiki/log.md\`.
- A page has \`type\`, \`status\`, \`created\`, \`updated\` and \`tags\`, a name that no other page has, and under 300 lines.
- Links in front matter are in quotes. Each folder's index says what belongs in it.
- Mark doubt with a \`[!gap]\` callout. When sources conflict, keep both claims and give both pages a \`[!contradiction]\`.
- \`tend kb lint\` checks what a program can.
`;

const CALLOUTS = Object.entries({
  contradiction: ['214, 69, 65', 'swords'],
  gap: ['222, 155, 30', 'circle-dashed'],
  'key-insight': ['38, 150, 190', 'key-round'],
  stale: ['130, 130, 130', 'hourglass'],
}).map(
  ([type, [colour, icon]]) =>
    `.callout[data-callout="${type}"] {\n  --callout-color: ${colour};\n  --callout-icon: lucide-${icon};\n}\n`,
);

function startingFiles({ today, now }: VaultDraft): Record<string, string> {
  const meta = (title: string, body: string): string =>
    pageText('meta', title, today, { status: 'evergreen' }, `# ${title}\n\n${body}`);
  const rows = FOLDERS.map(([name, [purpose = '']]) => tableRow([`\`${name}/\``, purpose, `[[_index-${name}]]`, '0']));
  const indexes = FOLDERS.map(([name, [purpose, boundary]]) => {
    const title = titleOfFolder(name);
    const body = `# ${title}\n\n## What Belongs Here\n\n**Purpose:** ${purpose}.\n\n**Boundary:** ${boundary}.\n\n## Pages\n\n<!-- Updated by wiki-ingest and wiki-lint -->`;
    return [
      indexPathOf(name),
      pageText('folder-index', `${title} Index`, today, { status: 'evergreen', tags: ['index'], page_count: 0 }, body),
    ];
  });
  const cache = frontMatterOf({
    type: 'meta',
    title: 'Hot Cache',
    updated: now.toISOString().slice(0, 19),
    status: 'evergreen',
    tags: ['meta'],
  });
  const empty = ['Key Recent Facts', 'Recent Changes', 'Active Threads'].map((title) => `\n## ${title}\n\n- None.\n`);
  return {
    [INDEX]: meta(
      'Index',
      `## Folders\n\n| Folder | Purpose | Index | Count |\n|---|---|---|---|\n${rows.join('\n')}\n\n## Infrastructure Pages\n\n- [[overview]] — the whole in a page\n- [[log]] — what was done, newest first\n- [[hot]] — what is recent\n\n## All Pages\n\n<!-- wiki-ingest appends pages here -->`,
    ),
    [HOT]: `${cache}\n# Recent Context\n\n## Last Updated\n\n${today}. The vault was made.\n${empty.join('')}`,
    [LOG]: meta(
      'Operation Log',
      `The newest entry comes first, and old ones never change.\n\n## [${today}] init | The vault was made`,
    ),
    [OVERVIEW]: meta('Overview', 'What this vault knows, in one page. The [[index]] lists the rest.'),
    ...Object.fromEntries(indexes),
    ...Object.fromEntries(TEMPLATE_TYPES.map((type) => [`${TEMPLATES}/${type}.md`, builtInTemplate(type)])),
    'README.md':
      '# Knowledge base\n\nOpen this folder in Obsidian, or run `tend kb`. Pages are in `wiki/`, starting from the [[index]].\nDocuments to ingest go in `.raw/`, and the forms for new pages are in `_templates/`. [[AGENTS]] has the conventions.\n',
    'AGENTS.md': CONVENTIONS,
    [`${RAW}/README.md`]: 'Put source documents here, then run `tend kb ingest`. They are never edited.\n',
    [MANIFEST]: prettyJson({ sources: {} }),
    '.obsidian/snippets/vault-colors.css': CALLOUTS.join('\n'),
    '.obsidian/appearance.json': prettyJson({ enabledCssSnippets: ['vault-colors'] }),
  };
}

/** Plans the files that a vault lacks. A vault that has its own folders does not get the default ones. */
export function planInit(vault: Vault, now: Date): Plan<{ created: string[] }> {
  const draft = new VaultDraft(vault, now);
  const hasOwnFolders = draft.exists(INDEX) && vault.hasLayout;
  const wanted = Object.entries(startingFiles(draft)).filter(([path]) => !hasOwnFolders || !path.includes('/_index-'));
  for (const [path, text] of wanted) if (!draft.exists(path)) draft.create(path, text);
  for (const [name] of hasOwnFolders ? [] : FOLDERS) recount(draft, name);
  const { created } = draft.report();
  return {
    set: { title: 'make the vault', changes: draft.changes() },
    summary:
      created.length > 0
        ? `Added ${plural(created.length, 'file')}. Put documents in ${vault.fileOf(RAW)}/, and ingest them.`
        : 'The vault has all its files.',
    result: { created },
  };
}
