import { stripVTControlCharacters } from 'node:util';
import { inheritedEnvironment } from '../../agents/run/process.ts';
import { host } from '../../base/host.ts';
import { startGroup } from '../../base/process-group.ts';
import { visible } from '../../base/safe-text.ts';
import type { FactorySettings } from '../settings.ts';
import type { Clone } from './clone.ts';
import type { Run } from './run.ts';
import { withoutSecrets } from './secrets.ts';

const SHOWN_OUTPUT = 12_000;
/** More is kept than is shown, so that an early failure can be found, and a secret is masked before a cut can split it. */
const KEPT_OUTPUT = 4_000_000;
/** Test runners and compilers start their report of a failure like this. */
const FAILURE_LINE = /^[ \t]*(not ok |(--- )?FAIL|[✖✗×] |\[ERROR\]|(error|ERROR)[:[ ]|\d+\) )/m;
/** Commands get these variables, which say where tools and packages are, and those that `factory.verify_env` names. */
const ALLOWED = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LC_\w+|XDG_CACHE_HOME)$/,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy|npm_config_(registry|cache)|(PIP|UV)_INDEX_URL)$/i,
  /^(JAVA_HOME|GO(PATH|ROOT|PROXY|MODCACHE|CACHE)|(CARGO|RUSTUP|GEM|PNPM|COREPACK)_HOME)$/,
];

export interface CommandResult {
  command: string;
  /** The ending completes the sentence "The command ...". */
  ending: string;
  hasPassed: boolean;
  ms: number;
  /** This is what it printed, shortened, masked and without control characters. */
  output: string;
}

export interface Verification {
  verdict: 'passed' | 'failed' | 'none';
  /** The commands stop at the first one that fails, since later ones mostly depend on it. */
  results: CommandResult[];
  skipped: string[];
}

function environmentFor(variables: string[], cwd: string): NodeJS.ProcessEnv {
  const isAllowed = (name: string): boolean =>
    variables.includes(name) || ALLOWED.some((pattern) => pattern.test(name));
  const allowed = Object.entries(inheritedEnvironment()).filter(([name]) => isAllowed(name));
  return { ...Object.fromEntries(allowed), CI: 'true', NO_COLOR: '1', PWD: cwd };
}

/** Returns the end of a long output. If its first failure lies before that, a part of the room goes to that failure. */
function shortened(text: string): string {
  if (text.length <= SHOWN_OUTPUT) return text;
  const end = (length: number): string => text.slice(-length).replace(/^.*\n/, '…\n');
  const first = text.search(FAILURE_LINE);
  if (first < 0 || first >= text.length - SHOWN_OUTPUT) return end(SHOWN_OUTPUT);
  const failure = text.slice(first, first + SHOWN_OUTPUT / 2).replace(/\n[^\n]*$/, '');
  return `${first > 0 ? '…\n' : ''}${failure}\n${end(SHOWN_OUTPUT / 2)}`;
}

/** Any variable that the settings pass on is masked too, because it is mostly a credential whatever its name. */
function cleaned(output: string, variables: string[], cwd: string): string {
  const text = withoutSecrets(stripVTControlCharacters(output), variables).replaceAll(`${cwd}/`, '');
  // A progress bar redraws its line, and only the last state counts.
  return shortened(text)
    .toWellFormed()
    .split(/\r?\n/)
    .map((line) => visible(line.slice(line.lastIndexOf('\r') + 1)))
    .join('\n')
    .trimEnd();
}

async function runCommand(
  run: Run,
  command: string,
  cwd: string,
  variables: string[],
  limitMs: number,
): Promise<CommandResult> {
  const startedAt = host().now();
  const timeout = AbortSignal.timeout(Math.ceil(limitMs));
  // Joining the two streams in the shell keeps their order.
  const { child, ended } = startGroup('sh', ['-c', 'exec sh -c "$0" 2>&1', command], {
    cwd,
    env: environmentFor(variables, cwd),
    signal: AbortSignal.any([run.signal, timeout]),
  });
  let output = '';
  child.stdin.end();
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    output = (output.length > 2 * KEPT_OUTPUT ? output.slice(-KEPT_OUTPUT) : output) + chunk;
  });
  const status = await ended;
  run.signal.throwIfAborted();
  const failure = timeout.aborted
    ? 'was stopped at the time limit'
    : `failed with ${status === null ? 'a signal' : `exit ${status}`}`;
  const ending = status === 0 ? 'passed' : failure;
  return {
    command,
    ending,
    hasPassed: status === 0,
    ms: host().now() - startedAt,
    output: cleaned(output, variables, cwd),
  };
}

/** Runs the commands in a new checkout of the commit, which has none of the agent's ignored or uncommitted files. */
export async function verify(
  run: Run,
  { commands, variables, minutes }: FactorySettings['verify'],
  source: Clone,
  commit: string,
): Promise<Verification> {
  if (commands.length === 0) return { verdict: 'none', results: [], skipped: [] };
  run.beginStep('verifying');
  const { copy, clone } = run.scratch();
  await clone.copy(source, commit);
  await clone.git(['checkout', '--quiet', '--detach', commit]);
  const deadline = host().now() + Math.min(minutes * 60_000, run.timeLeft);
  const results: CommandResult[] = [];
  for (const command of commands) {
    const result = await runCommand(run, command, copy.root, variables, Math.max(1, deadline - host().now()));
    run.note(`${command} ${result.ending}`);
    results.push(result);
    if (!result.hasPassed) break;
  }
  copy.remove();
  return {
    verdict: results.every(({ hasPassed }) => hasPassed) ? 'passed' : 'failed',
    results,
    skipped: commands.slice(results.length),
  };
}

/** Returns the program of a failed command if this machine lacks it, which no change to the repository can mend. */
export function missingProgram({ results }: Verification): string | undefined {
  const { command = '', output = '' } = results.at(-1) ?? {};
  const program = /^sh: (?:(?:line )?\d+: )?([\w.+-]+): (?:command )?not found$/.exec(output)?.[1];
  return program === command.split(' ')[0] ? program : undefined;
}
