import { buildProgram } from '../../../src/cli/program.ts';

const program = await buildProgram();

const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];

/** Returns the command and the groups above it, without the program itself. */
const lineageOf = (command) => (command.parent ? [...lineageOf(command.parent), command] : []);

const nameOf = (command) =>
  lineageOf(command)
    .map((each) => each.name())
    .join(' ') || 'tend';

function valueSuffix(option) {
  if (option.required) return ' <value>';
  return option.optional ? ' [value]' : '';
}

function flagFacts(name, option) {
  const spellings = [option.short, option.long].filter(Boolean);
  return [
    ...spellings.map((flag) => `${name} ${flag}${valueSuffix(option)}`),
    ...(option.argChoices ?? []).map((choice) => `${name} ${spellings.at(-1)} = ${choice}`),
  ];
}

/** An argument is known by its position, because a caller never types its name. */
function argumentFacts(subject, argument) {
  return [
    subject,
    ...(argument.variadic ? [`${subject} repeats`] : []),
    ...(argument.argChoices ?? []).map((choice) => `${subject} = ${choice}`),
  ];
}

export function observeCommands() {
  const facts = [];
  const requirements = new Map();
  for (const command of withDescendants(program)) {
    const name = nameOf(command);
    const isGroup = command.commands.length > 0;
    const owner = `${name} ${isGroup ? 'is a group' : 'is a command'}`;
    facts.push(owner, ...command.aliases().map((alias) => `${name} alias ${alias}`));

    // A group's flags are listed under each of its commands, since a caller cannot tell which of the two defines one.
    const options = command.parent ? lineageOf(command).flatMap((each) => each.options) : command.options;
    for (const option of options) {
      facts.push(...flagFacts(name, option));
      if (option.mandatory) requirements.set(`${name} ${option.long ?? option.short} required`, owner);
    }
    for (const [index, argument] of command.registeredArguments.entries()) {
      const subject = `${name} argument ${index + 1}`;
      if (!isGroup) facts.push(...argumentFacts(subject, argument));
      if (argument.required) requirements.set(`${subject} required`, owner);
    }
  }
  return { facts, requirements };
}
