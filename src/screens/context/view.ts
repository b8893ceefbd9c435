import type { Audit } from '../../agents/audit/audit.ts';
import { isContextBootstrapped } from '../../agents/inbox.ts';
import { plural } from '../../base/text.ts';
import { isSkill } from '../../engine/bootstrap/context-files.ts';
import { type ContextStatus, type FileStatus, reasonsOf, remarksOn } from '../../engine/bootstrap/status.ts';
import { type Line, type Size, span, spread } from '../../ui/line.ts';
import { listPane } from '../../ui/list.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { clamp } from '../../ui/scroller.ts';
import { comparisonPane } from '../../ui/side-by-side.ts';
import { onlyPane, type View } from '../../ui/surface.tsx';
import { findingRow, findingText } from '../findings.ts';
import { markdownPane } from '../markdown-pane.ts';
import { agentRow, agentsRow, agentText, auditPane } from './agents.ts';
import type { ContextModel, Row } from './model.ts';

const WIDE = 110;
const EMPTY = [
  span(
    'The files in .opencode/ tell agents what this repository is, and how it is built and tested, so that they need not explore it again.\n',
  ),
  span('There are none yet. Press '),
  span('I', 'title'),
  span(' to see what would be written, or '),
  span('i', 'title'),
  span(" for tend's opencode agents."),
];
const MEANINGS = {
  absent: 'There is no such file yet.',
  generated: 'A refresh rewrites it.',
  edited: 'It has hand-written text, so tend keeps it.',
  frozen: 'It is frozen, so no refresh rewrites it.',
};
/** The screen has a key for each of these commands. */
const KEYS: Record<string, string> = { bootstrap: 'r', refresh: 'r', freeze: 'f', confirm: 'c', link: 'p' };

const withKeys = (text: string): string =>
  text.replace(/(run )?`tend context (\w+)[^`]*`/g, (all, run: string | undefined, command: string) =>
    KEYS[command] ? `${run ? 'press ' : ''}${KEYS[command]}` : all,
  );

function rowOf(row: Row, width: number, { verdict, changes }: ContextStatus, audit: Audit): Line {
  if (row.kind === 'agents') return agentsRow(audit, width);
  if (row.kind === 'agent') return agentRow(row.agent, audit, width);
  if (row.kind === 'claim') return [span('  '), ...findingRow(row.finding)];
  if (row.kind === 'status')
    return spread(
      [span('Status', 'strong')],
      [span(verdict, verdict === 'fresh' && changes.length === 0 ? 'good' : 'bad')],
      width,
    );
  const { file } = row;
  const needsLook = remarksOn(file).length > 0;
  return spread(
    [span(isSkill(file) ? file.name : file.path)],
    [span(needsLook ? '! ' : '', 'strong'), span(file.state, 'dim')],
    width,
  );
}

function statusText(status: ContextStatus): Line {
  // Unlike r, these keys act on the selected file, and here none is.
  const reasons = reasonsOf(status).map((reason) =>
    withKeys(reason)
      .replace(/press ([cfp])\b/g, 'select it and press $1')
      .replace(/\. ([cfp]) /g, '. Select it, and $1 '),
  );
  const verdicts = {
    fresh: 'Fresh: the manifests and the folders at the root are as they were at the last refresh.',
    stale: 'Stale: the repository has changed since the last refresh.',
    missing: 'Missing.',
  };
  return [span(`${verdicts[status.verdict]}\n\n`, 'strong'), span(reasons.map((reason) => `- ${reason}\n`).join(''))];
}

function aboutFile(file: FileStatus): Line {
  return [
    span(
      `Owner: ${file.owner}. ${file.link ? `${file.link} is a symbolic link, so it is never written.` : MEANINGS[file.state]}\n`,
      'dim',
    ),
    ...remarksOn(file).map(({ text }) => span(`! It ${withKeys(text)}.\n`, 'strong')),
  ];
}

function detailPane({ row, scrollers, reading: { audit } }: ContextModel, status: ContextStatus): Pane {
  if (row?.kind === 'agent') return textPane(row.agent.file ?? '', agentText(row.agent, audit), scrollers.detail);
  if (row?.kind === 'agents') return auditPane(audit, scrollers.detail);
  if (row?.kind === 'claim')
    return textPane(
      row.file.path,
      findingText({ ...row.finding, message: withKeys(row.finding.message) }, row.file.text),
      scrollers.detail,
    );
  if (row?.kind === 'file')
    return markdownPane(row.file.path, row.file.text ?? '', scrollers.detail, aboutFile(row.file));
  return textPane('Why', isContextBootstrapped(status) ? statusText(status) : EMPTY, scrollers.detail);
}

export function statusRow({ refresh, status, reading }: ContextModel): Line {
  if (refresh) return [span('Nothing is written until the last file is answered', 'dim')];
  const errors = reading.findings.filter(({ severity }) => severity === 'error').length;
  return status && isContextBootstrapped(status)
    ? [span(`${status.verdict}${errors > 0 ? ` · ${plural(errors, 'claim')} no longer true` : ''}`, 'dim')]
    : [];
}

export function contextView(model: ContextModel, { width }: Size): View {
  const { refresh, status, reading, scrollers, focus } = model;
  const offered = refresh?.files[refresh.at];
  if (refresh && offered)
    return onlyPane(
      comparisonPane(`${offered.path} · ${refresh.at + 1} of ${refresh.files.length}`, offered, scrollers.detail),
    );
  if (!status)
    return onlyPane(textPane('Context', [span(reading.findings[0]?.message ?? '', 'bad')], scrollers.detail));
  const hasAgents = reading.audit.agents.some(({ file }) => file) || reading.audit.findings.length > 0;
  if (!isContextBootstrapped(status) && !hasAgents) return onlyPane(textPane('Context', EMPTY, scrollers.detail));
  // The table needs the width.
  const isStacked = model.row?.kind === 'agents' && width < WIDE;
  return {
    layout: isStacked
      ? { column: [{ slot: 'list', size: 5 }, { slot: 'detail' }] }
      : { row: [{ slot: 'list', size: clamp(Math.floor(width * 0.3), 37, 56) }, { slot: 'detail' }] },
    slots: {
      list: listPane(
        'Context',
        model.rows,
        (row, room) => rowOf(row, room, status, reading.audit),
        model.cursor,
        scrollers.list,
        focus === 'list',
      ),
      detail: { ...detailPane(model, status), hasFocus: focus === 'detail' },
    },
  };
}
