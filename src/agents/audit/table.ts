import { type Ability, type AgentReport, type Audit, CAPABILITIES } from './audit.ts';

const WORDS: Record<Ability, string> = { allow: 'yes', ask: 'ask', deny: '-', some: 'some' };

function writingOf({ writes }: AgentReport): string {
  const certain = writes.filter((write) => write.certain);
  if (certain.length === 0) return writes.length > 0 ? 'maybe' : 'no';
  return certain.some(({ via }) => via.length === 0) ? 'yes' : 'by task';
}

/** Returns a table with a header row, one row for each agent and one column for each capability. */
export function auditTable({ agents }: Audit): string[][] {
  return [
    ['agent', ...Object.keys(CAPABILITIES), 'mcp', 'writes'],
    ...agents.map((agent) => [
      agent.name,
      ...Object.values(agent.can).map((ability) => WORDS[ability]),
      String(agent.servers.length || '-'),
      writingOf(agent),
    ]),
  ];
}
