import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { assetUrl } from '../../base/assets.ts';
import { orUndefined } from '../../base/errors.ts';
import type { Remote } from '../../base/git/remote.ts';
import { webAddress } from '../../base/git/remote.ts';
import { withinTime } from '../../base/time-limit.ts';
import type { Entry } from '../catalog/entries.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import type { Card } from './data.ts';

const PATTERN_LIMIT_MS = 200;
const GENERATOR = '<meta name="generator" content="tend">';

const STYLE = `
:root { color-scheme: light dark; --line: #8885; --soft: #8882; --accent: light-dark(#0a6a8a, #5cc8e8); }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 0 auto; padding: 1rem; }
h1 { font-size: 1.4rem; } h2 { font-size: 1.1rem; margin-top: 1.6rem; } a { color: var(--accent); }
form { display: flex; flex-wrap: wrap; gap: .6rem; } label { display: grid; flex: 1 1 9rem; font-size: .85rem; }
label.wide { flex-basis: 100%; } input, select, textarea, button { font: inherit; font-size: 15px; padding: .35rem; min-width: 0; }
details { border: 1px solid var(--line); border-radius: 6px; margin: .4rem 0; padding: .45rem .7rem; overflow-wrap: anywhere; }
pre { overflow-x: auto; font-size: .85rem; } summary { cursor: pointer; } summary > * { margin-right: .7rem; } small, dt { opacity: .7; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .3rem 1rem; } dd { margin: 0; white-space: pre-wrap; }
dd > * { display: block; } code, textarea { font-family: ui-monospace, monospace; } code { background: var(--soft); }
#grid { overflow-x: auto; } table { border-collapse: collapse; } th, td { border: 1px solid var(--line); padding: .25rem .7rem; text-align: center; }
td.gap { background: var(--soft); opacity: .7; } td button { border: 0; background: none; color: var(--accent); cursor: pointer; font-weight: bold; }
`;

const BODY = `<h1>Fault intelligence</h1>
<form id="filters">
<label class="wide">Log lines<textarea name="lines" rows="2" placeholder="Paste a log line to see the faults whose patterns match it"></textarea></label>
<label class="wide">Search<input name="words" type="search" placeholder="A keyword, or the start of an ID"></label>
${['Platform', 'Component', 'Severity', 'Type'].map((name) => `<label>${name}<select name="${name.toLowerCase()}"></select></label>`).join('\n')}
</form>
<p id="count" role="status"></p>
<main id="cards"></main>
<h2>Coverage, by platform and component</h2>
<div id="grid"></div>`;

function cardOf(entry: Entry, signature: Entry | undefined, remote: Remote): Card {
  const {
    severity,
    component,
    product_ids: platforms,
    tags,
    syslog_mnemonics: mnemonics = [],
    message_samples: samples = [],
    regex_patterns: patterns = [],
  } = signature ?? entry;
  return {
    id: entry.id,
    name: entry.name,
    type: entry.type_label,
    group: entry.group,
    alert: entry.alert_def_id,
    version: entry.version,
    description: entry.description,
    file: entry.file,
    url: webAddress(remote, entry.members ? 'tree' : 'blob', entry.file) ?? '',
    questions: entry.design_questions,
    ...{ severity, component, platforms, tags, mnemonics, samples },
    patterns: patterns.map((written) => ({
      written,
      source: orUndefined(() => compilePattern(written))?.regex.source,
    })),
  };
}

function coveredBy(own: string[], all: string[]): string[] {
  const patterns = own.flatMap(
    (id) => (/[[*?+|]/.test(id) && orUndefined(() => compilePattern(`^(?:${id})$`).regex)) || [],
  );
  const covered = () => all.filter((id) => !own.includes(id) && patterns.some((pattern) => pattern.test(id)));
  return patterns.length > 0 ? (withinTime(PATTERN_LIMIT_MS, covered)?.value ?? []) : [];
}

export const isOurPage = (text: string): boolean => text.includes(GENERATOR);

/**
 * Returns a self-contained HTML page. Text from artifacts is embedded only as data, and the content security policy
 * blocks every script but the page's own.
 */
export function explorerPage(entries: Entry[], remote: Remote, textOf: (file: string) => string): string {
  const signatures = new Map(
    entries.filter(({ regex_patterns }) => regex_patterns).map((entry) => [entry.alert_def_id, entry]),
  );
  const cards = entries.map((entry) => cardOf(entry, signatures.get(entry.alert_def_id), remote));
  const platforms = [...new Set(cards.flatMap((card) => card.platforms))];
  const data = cards.map((card, at) => {
    const text = entries[at]?.members ? undefined : textOf(card.file).replaceAll('\r\n', '\n');
    return JSON.stringify({ ...card, text, covers: coveredBy(card.platforms, platforms) }).replaceAll('<', '\\u003c');
  });
  // The build puts this script beside the main bundle.
  const script = readFileSync(assetUrl('explorer.js'), 'utf8');
  const hash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hash(script)}; style-src ${hash(STYLE)}; worker-src blob:">
<title>Fault intelligence</title>
<style>${STYLE}</style>
</head>
<body>
${BODY}
<script type="application/json" id="data">[
${data.join(',\n')}
]</script>
<script>${script}</script>
</body>
</html>
`;
}
