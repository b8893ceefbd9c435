import { scripted } from '../../support/opencode.ts';
import { enumFacts, keyFacts } from './shape.ts';

function parseOrUndefined(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Collects the exit codes, JSON keys and enum values of the commands that a scenario runs. */
export class Recorder {
  exitCodes = [];
  keys = [];
  enums = [];

  /** `situation` tells apart the runs of one command. It is part of the pinned fact, so it cannot be reworded. */
  exit(command, situation, status) {
    this.exitCodes.push(`${command} (${situation}) exits ${status}`);
  }

  output(command, json) {
    this.keys.push(...keyFacts(command, json));
    this.enums.push(...enumFacts(command, json));
  }

  /** Records a run that has ended, and returns the JSON that it printed, if any. */
  result(command, situation, { status, stdout }) {
    const json = parseOrUndefined(stdout);
    this.exit(command, situation, status);
    if (json !== undefined) this.output(command, json);
    return json;
  }

  /** Returns a function that runs a command with `--json` in this repository, and records it. */
  in(repo, env = {}) {
    return async (command, situation, ...args) => {
      const { done } = repo.launch([...command.split(' '), ...args, '--json'], env);
      return this.result(command, situation, await done);
    };
  }

  /** Does the same as `in`, with a stand-in for opencode that writes these files. */
  withModel(repo, write) {
    return this.in(repo, scripted({ write }, { write }).env);
  }
}
