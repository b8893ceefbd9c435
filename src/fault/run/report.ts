import markdownIt from 'markdown-it';
import { isoTime } from '../../base/times.ts';
import type { Fields } from '../log/blocks.ts';
import { fieldOf, parseLog, summarizeBlock } from '../log/parse.ts';
import type { History } from '../state/history.ts';
import { alertIdOf, type ConfigDiff } from '../state/journal.ts';
import { contextFields } from './log-entries.ts';
import type { SessionSummary } from './summary.ts';

const { escapeHtml } = markdownIt().utils;

const STYLE = `:root { color-scheme: light dark; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 64rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere; }
table { border-collapse: collapse; width: 100%; } td { border-top: 1px solid #8885; padding: .3rem .6rem; vertical-align: top; }
td:first-child { white-space: nowrap; opacity: .7; } h2 { font-size: 1.1rem; margin-top: 1.6rem; } small { display: block; opacity: .7; }
.diff td { width: 50%; font-family: monospace; white-space: pre-wrap; opacity: 1; border: 0; padding-block: 0; }`;

const section = (heading: string, html: string): string => (html ? `<h2>${heading}</h2>\n${html}\n` : '');
const paragraph = (text: string): string => text && `<p>${escapeHtml(text)}</p>`;
const table = (rows: string[][]): string =>
  `<table>\n${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>\n`).join('')}</table>`;
const facts = (fields: Fields): string =>
  table(
    Object.entries(fields).flatMap(([key, value]) =>
      value === undefined || value === '' ? [] : [[key.replaceAll('_', ' '), escapeHtml(String(value))]],
    ),
  );
const link = (path: string, text = path): string =>
  `<a href="./${escapeHtml(encodeURI(path))}">${escapeHtml(text)}</a>`;

function diffTable({ title, summary, hunks, accepted = [] }: ConfigDiff): string {
  const side = (lines: string[], otherSign: string): string =>
    escapeHtml(lines.filter((line) => !line.startsWith(otherSign)).join('\n'));
  const rows = hunks.map((lines) => [side(lines, '+'), side(lines, '-')]);
  const lines = accepted.length > 0 ? `Accepted lines: ${accepted.join('; ')}` : '';
  return `${paragraph(`${title}: ${summary}`)}${paragraph(lines)}<div class="diff">${table(rows)}</div>`;
}

/** Returns the report as one HTML page, which loads nothing from the network and runs no script. */
export function reportPage(
  { opening, startedAt, end, context, calendar, diffs }: History,
  summary: SessionSummary,
  log: string,
  files: { path: string; bytes: number }[],
  warnings: string[],
): string {
  const { alert } = opening;
  const timeline = parseLog(log)
    .blocks.filter(({ clock }) => clock)
    .map((block) => {
      const { label, detail } = summarizeBlock(block);
      const evidence = fieldOf(block, 'evidence', 'result') ?? '';
      const capture = fieldOf(block, 'capture_path');
      const text = `${escapeHtml(detail)}<small>${escapeHtml(evidence)}</small>`;
      return [
        block.clock ?? '',
        escapeHtml(label).replaceAll(' ', '&nbsp;'),
        text,
        capture ? link(capture, 'output') : '',
      ];
    });
  const incident = {
    incident: alert.incident_id,
    alert: alertIdOf(opening),
    device: alert.device_hostname,
    affected: summary.entity,
    outcome: end?.ending,
    started: isoTime(startedAt),
    finished: end && isoTime(end.at),
    approvals: summary.approvals,
  };
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(summary.title)}</title>
<style>${STYLE}</style>
<h1>${escapeHtml(`${summary.title}: ${end?.ending}`)}</h1>
${paragraph(end?.message ?? '')}
${[
  section('Warnings', warnings.map(paragraph).join('')),
  section('Root cause', paragraph(summary.cause)),
  section('Verification', paragraph(summary.verification)),
  section('Residual risk', paragraph(summary.risk)),
  section('Incident', facts(incident)),
  section('Knowledge base', context ? facts(contextFields(context, calendar, startedAt)) : ''),
  section('Remediation', paragraph(summary.remediation)),
  section('Configuration', diffs.map(diffTable).join('')),
  section('Timeline, in UTC', table(timeline)),
  section('Files', table(files.map(({ path, bytes }) => [`${bytes} bytes`, link(path)]))),
].join('')}</html>
`;
}
