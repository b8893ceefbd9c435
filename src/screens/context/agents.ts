import type { AgentReport, Audit } from '../../agents/audit/audit.ts';
import { auditTable } from '../../agents/audit/table.ts';
import { columns } from '../../base/columns.ts';
import { countOf, type Finding, summarizeCounts } from '../../base/findings.ts';
import { type Line, span, spread } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';

const findingsOn = ({ name, file }: AgentReport, { findings }: Audit): Finding[] =>
  findings.filter(
    (finding) => finding.file === file && (file.endsWith('.md') || finding.message.startsWith(`${name} `)),
  );

const countSpan = (findings: Finding[]): Line => [
  span(summarizeCounts(findings), countOf(findings, 'error') > 0 ? 'bad' : 'dim'),
];

const findingsText = (findings: Finding[]): Line =>
  findings.flatMap(({ severity, file, message }) => [
    span(`\n${severity} `, severity === 'error' ? 'bad' : 'strong'),
    span(`${file}\n`, 'dim'),
    span(`${message}\n`),
  ]);

export const agentsRow = ({ findings }: Audit, width: number): Line =>
  spread([span('Agents', 'strong')], countSpan(findings), width);

export function agentRow(agent: AgentReport, audit: Audit, width: number): Line {
  const findings = findingsOn(agent, audit);
  return spread(
    [span(`  ${agent.name}`)],
    findings.length > 0 ? countSpan(findings) : [span(agent.intent ?? '', 'dim')],
    width,
  );
}

export function auditText(audit: Audit): Line {
  const [heading, ...rows] = columns(auditTable(audit));
  const advice = audit.agents.some(({ file }) => file)
    ? []
    : prose(
        "\nThese are opencode's own. Press `i` to install tend's five agents, or `T` to add the team that owns the context.",
      );
  return [span(`${heading}\n`, 'strong'), span(`${rows.join('\n')}\n`), ...findingsText(audit.findings), ...advice];
}

export function agentText(agent: AgentReport, audit: Audit): Line {
  const { servers, delegates, writes } = agent;
  const part = (title: string, items: string[]): Line => [
    span(`${title}\n`, 'strong'),
    span(`${items.map((item) => `- ${item}`).join('\n') || 'none'}\n\n`),
  ];
  return [
    ...part('MCP servers', servers),
    ...part('Agents that it can reach', delegates),
    ...part(
      'Ways to change files',
      writes.map(({ via, how, asks }) => `${[...via, how].join(' → ')}${asks ? ', after asking' : ''}`),
    ),
    ...findingsText(findingsOn(agent, audit)),
  ];
}
