import { connect } from '../../support/agent.ts';

const ROLES = [
  'general',
  'annotator',
  'planner',
  'reader',
  'troubleshooter',
  'ia-reader',
  'ia-curator',
  'kb-reader',
  'kb-curator',
];
const STARTS = [[], ['--read-only'], ...ROLES.map((role) => ['--role', role])];

function describeSchema(tool, path, schema, found) {
  const subject = `${tool} takes ${path || '.'}`;
  for (const choice of schema.anyOf ?? schema.oneOf ?? []) describeSchema(tool, path, choice, found);
  for (const type of [schema.type ?? []].flat()) found.facts.push(`${subject} ${type}`);
  for (const value of schema.enum ?? []) found.facts.push(`${subject} = ${value}`);
  for (const key of schema.required ?? [])
    found.requirements.set(`${tool} takes ${path}.${key} required`, `${subject} object`);
  for (const [key, property] of Object.entries(schema.properties ?? {}))
    describeSchema(tool, `${path}.${key}`, property, found);
  if (schema.items) describeSchema(tool, `${path}[]`, schema.items, found);
  if (schema.additionalProperties) describeSchema(tool, `${path}.*`, schema.additionalProperties, found);
}

/** Lists the tools of each role, and the arguments of each tool. */
export async function observeTools(repo) {
  const found = { facts: [], requirements: new Map() };
  for (const flags of STARTS) {
    const { client } = await connect(repo, ...flags);
    for (const { name, inputSchema, annotations } of (await client.listTools()).tools) {
      found.facts.push(`${['mcp', ...flags].join(' ')} serves ${name}`);
      if (annotations?.readOnlyHint) found.facts.push(`${name} only reads`);
      describeSchema(name, '', inputSchema, found);
    }
    await client.close();
  }
  return found;
}
