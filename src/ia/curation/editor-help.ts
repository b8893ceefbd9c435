// Helps whoever edits a draft. None of it is published.
import type { FileChange } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { DRAFTS } from '../files/places.ts';
import { jsonSchemas } from '../schemas/json-schemas.ts';

const SCHEMAS = '.schemas';
const SCHEMA_LINE = /^# yaml-language-server: \$schema=(?:\.\.\/)+\.schemas\/\w+\.json\r?\n/;
const HELP_TITLE = '# The actions and their fields. This list is left out when the draft is published.';
const ACTIONS = [
  'config_cli: {commands: ["interface {{ port }}", "no shutdown"]}',
  'exec_cli: {command: "clear counters {{ port }}"}',
  'custom_action: {handler: "a task for a person"}',
  'wait: {duration: 30}',
  'goto: {step_id: "2"}',
  'revalidate: {reason: "optional"}',
  'resolve: {message: "optional"}',
  'escalate: {type: open_support_case or rma, message: "...", data: {commands: ["show ..."], vars: [port]}}',
  'fail: {reason: "optional"}',
];

/** Editors that use the YAML language server complete and check a file that starts with this line. */
export const withSchemaLine = (text: string, kind: 'fs' | 'raw' | 'tests' | 'tend'): string =>
  `# yaml-language-server: $schema=${kind === 'tests' ? '../' : ''}../${SCHEMAS}/${kind}.json\n${text}`;

export function withActionHelp(text: string): string {
  const lines = ['', HELP_TITLE, ...ACTIONS.map((action) => `#   - ${action}`), ''];
  return withoutActionHelp(text) + lines.join(text.includes('\r\n') ? '\r\n' : '\n');
}

const withoutActionHelp = (text: string): string =>
  text.replace(new RegExp(String.raw`\r?\n${HELP_TITLE}\r?\n(?:# {3}- .*\r?\n)*`), '');

export const withoutEditorHelp = (text: string): string => withoutActionHelp(text.replace(SCHEMA_LINE, ''));

export const schemaChanges = (root: string): FileChange[] =>
  [...jsonSchemas()].flatMap(([kind, schema]) =>
    textChanges(root, `${DRAFTS}/${SCHEMAS}/${kind}.json`, `${JSON.stringify(schema)}\n`).map((change) => ({
      ...change,
      remark: 'a schema for editors',
    })),
  );
