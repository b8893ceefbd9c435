import { type Command, Option } from 'commander';
import { add, STRICT } from './define.ts';

export function addIa(program: Command): void {
  const group = program
    .command('ia')
    .description('check and test fault signatures, repair workflows and guides')
    .addHelpText('after', '\nExample:\n  tend ia test');
  const handlers = () => import('./ia.ts');
  add(
    group,
    'validate [path]',
    'check artifacts, and the links between them',
    'tend ia validate ia-drafts',
    async () => (await handlers()).validate,
  ).option(...STRICT);
  add(
    group,
    'test [path]',
    'run test bundles, by default the published ones, with no device',
    'tend ia test --format junit > report.xml',
    async () => (await handlers()).test,
  )
    .option('--test <name>', 'run only the test of this name')
    .addOption(new Option('--format <format>', 'the report').choices(['console', 'junit', 'markdown']))
    .addOption(new Option('--revalidate <from>', 'where revalidate starts again').choices(['first-step', 'same-step']));
  add(
    group,
    'schema [kind]',
    'print the JSON Schema of fs, raw or tests, for an editor',
    'tend ia schema raw > raw.schema.json',
    async () => (await handlers()).schema,
  );
}
