// A program that was written against a release has to keep working. Each file in `interface/` lists released facts, one
// on a line, and these tests fail when one no longer holds. New facts are allowed.
//
// At a release, `TEND_PIN=1 npx vitest run --mode soak released/interface` adds today's facts to the files. It never removes one.
import { expect, test } from 'vitest';
import { documentedRules, readBundle, variablesInSource } from './observe/bundle.ts';
import { observeCommands } from './observe/commands.ts';
import { cleanDemo } from './observe/demo.ts';
import { observeDialogKeys } from './observe/dialog-keys.ts';
import { observeKeyTables } from './observe/key-tables.ts';
import { observeLibrary } from './observe/library.ts';
import { observeAnswers } from './observe/mcp-answers.ts';
import { observeTools } from './observe/mcp-tools.ts';
import { expectKept, pinned } from './observe/pinned.ts';
import { Recorder } from './observe/recorder.ts';
import { observeRoutes } from './observe/routes.ts';
import { agents } from './observe/scenarios/agents.ts';
import { annotations } from './observe/scenarios/annotations.ts';
import { context } from './observe/scenarios/context.ts';
import { factory } from './observe/scenarios/factory.ts';
import { fault } from './observe/scenarios/fault.ts';
import { general } from './observe/scenarios/general.ts';
import { ia } from './observe/scenarios/ia.ts';
import { kb } from './observe/scenarios/kb.ts';
import { plan } from './observe/scenarios/plan.ts';
import { observeSettings } from './observe/settings.ts';

const SCENARIOS = { general, annotations, context, ia, kb, fault, plan, factory, agents };

const firstWord = (fact) => fact.split(' ')[0];
const lastWord = (fact) => fact.split(' ').at(-1);
const isFromBundle = (fact) => firstWord(fact) === 'bundle';
const scenarioOf = (fact) => (Object.hasOwn(SCENARIOS, firstWord(fact)) ? firstWord(fact) : 'general');

/** Returns the names that come before this ending in a file's facts. */
const subjectsIn = (kind, ending) =>
  pinned(kind).flatMap((fact) => (fact.endsWith(ending) ? fact.slice(0, -ending.length) : []));

test('commands keep their flags and arguments, and require no new one', () => {
  const { facts, requirements } = observeCommands();
  expectKept('commands', facts, { requirements });
});

test.each(Object.keys(SCENARIOS))('the %s commands keep their exit codes, JSON keys and enum values', async (name) => {
  const record = new Recorder();
  await SCENARIOS[name](record);
  const covers = (fact) => !isFromBundle(fact) && scenarioOf(fact) === name;
  expectKept('exit-codes', record.exitCodes, { covers });
  expectKept('json', record.keys, { covers });
  expectKept('enums', record.enums, { covers });
});

test('every released command has a scenario in which it succeeds', () => {
  // The relay runs until it is interrupted, which is exit code 130.
  const runs = [...subjectsIn('exit-codes', ' exits 0'), ...subjectsIn('exit-codes', ' exits 130')];
  const succeeding = runs.map((fact) => fact.split(' (')[0]);
  expect(subjectsIn('commands', ' is a command').filter((command) => !succeeding.includes(command))).toEqual([]);
});

test('MCP tools keep their roles, arguments and answers, and require no new argument', async () => {
  const { facts, requirements } = await observeTools(await cleanDemo());
  expectKept('mcp', [...facts, ...(await observeAnswers())], { requirements });
});

test('every released MCP tool has a call in which it succeeds', () => {
  const answering = subjectsIn('mcp', ' answers . object');
  expect(subjectsIn('mcp', ' takes . object').filter((tool) => !answering.includes(tool))).toEqual([]);
});

test('the relay keeps its routes', async () => {
  expectKept('routes', await observeRoutes());
});

test('the library keeps its exports, and what they return', async () => {
  expectKept('library', await observeLibrary());
});

test('screens, dialogs and text fields keep their keys', async () => {
  expectKept('keys', [...(await observeKeyTables()), ...(await observeDialogKeys())]);
});

test('settings are still read, and accept the same values', async () => {
  expectKept('settings', await observeSettings());
});

test('the built code still names each finding rule, environment variable and enum value', () => {
  const { has } = readBundle();
  expectKept('rules', [...pinned('rules'), ...documentedRules()].filter(has));
  expectKept('environment', [...pinned('environment'), ...variablesInSource()].filter(has));
  const values = pinned('enums').filter((fact) => isFromBundle(fact) && has(lastWord(fact)));
  expectKept('enums', values, { covers: isFromBundle });
});
