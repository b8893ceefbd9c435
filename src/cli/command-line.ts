import { createInterface } from 'node:readline/promises';
import type { Drafts } from '../base/drafts.ts';
import { host } from '../base/host.ts';
import { type CommandLine, type Context, createContext } from '../base/operations/context.ts';
import { visible } from '../base/safe-text.ts';
import { folderOf, type GlobalFlags } from './global-flags.ts';
import { hasTerminal, say } from './output.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The flags that the adapter adds to a command, because of what its operation does. */
export interface AdapterFlags extends GlobalFlags {
  dryRun?: boolean;
  yes?: boolean;
  strict?: boolean;
  withModel?: boolean;
}

export async function askLine(question: string, signal?: AbortSignal): Promise<string> {
  const prompt = createInterface({ input: host().stdin, output: host().stderr, terminal: false, signal });
  const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  const answer = await Promise.race([prompt.question(question), closed]);
  prompt.close();
  return answer;
}

function showProgress(text: string): void {
  const { stderr, env } = host();
  if (stderr.isTTY && env.TERM !== 'dumb')
    stderr.write(`\r${visible(text).slice(0, Math.max(0, (stderr.columns || 80) - 1))}\x1b[K`);
}

/** Runs `work` with the context of a command, and cleans up after it however it ends. */
export async function withCommandContext<T>(flags: AdapterFlags, work: (context: Context) => Promise<T>): Promise<T> {
  const cleanUps = new Set<() => void>();
  const addCleanUp = (cleanUp: () => void): (() => void) => {
    const runOnce = (): void => void (cleanUps.delete(runOnce) && cleanUp());
    cleanUps.add(runOnce);
    return runOnce;
  };
  const cleanUp = (): void => {
    for (const each of cleanUps) each();
  };
  const sayWhereKept = (drafts: Drafts, key: string): void => {
    if (drafts.pathOf(key)) say(`Your text is kept in ${drafts.pathOf(key)}, which --file takes.`);
  };
  // The getters keep a command from opening a stream that it never uses.
  const commandLine: CommandLine = {
    isJson: Boolean(flags.json),
    get canAsk() {
      return !flags.json && hasTerminal();
    },
    get canApprove() {
      return Boolean(flags.yes || (!flags.json && host().stdin.isTTY));
    },
    get isStderrTerminal() {
      return Boolean(host().stderr.isTTY);
    },
    get input() {
      return host().stdin;
    },
    say,
    showProgress,
    ask: askLine,
    async write(text) {
      // If the reader has gone, the stream's own error handler ends the program.
      if (!host().stdout.write(text)) await new Promise((resolve) => host().stdout.once('drain', resolve));
    },
    onSignal(handle) {
      for (const signal of SIGNALS) process.on(signal, handle);
      return addCleanUp(() => {
        for (const signal of SIGNALS) process.off(signal, handle);
      });
    },
    reportIfUnsaved: (drafts, key) => void addCleanUp(() => sayWhereKept(drafts, key)),
    async edit(drafts, key, name, text) {
      commandLine.reportIfUnsaved(drafts, key);
      return (await import('../ui/terminal/editor.ts')).editText(drafts, key, name, text);
    },
  };
  // Ctrl-C during a write ends the process without returning here.
  process.once('exit', cleanUp);
  try {
    return await work(
      createContext(folderOf(flags), {
        commandLine,
        isDryRun: Boolean(flags.dryRun),
        isReadOnly: Boolean(flags.readOnly),
      }),
    );
  } finally {
    process.off('exit', cleanUp);
    cleanUp();
  }
}
