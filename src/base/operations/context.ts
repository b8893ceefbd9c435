import { relative, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import type { Drafts } from '../drafts.ts';
import { followLinks } from '../files.ts';
import { openRepo, type Repo } from '../git/repo.ts';
import { currentDate } from '../host.ts';

/** The things that an operation can do only when it runs as a command. */
export interface CommandLine {
  /** The command prints JSON. */
  isJson: boolean;
  /** A person is at a terminal and can answer a question. */
  canAsk: boolean;
  /** A change that needs approval can get it, from `--yes` or from a person. */
  canApprove: boolean;
  /** The command's messages go to a terminal. */
  isStderrTerminal: boolean;
  input: Readable & { isTTY?: boolean };
  /** Writes a message for a person, at once. */
  say(message: string): void;
  /** Shows what is under way on one line of a terminal. An empty text clears it. */
  showProgress(text: string): void;
  /** Writes data that streams, and resolves once there is room for more. */
  write(text: string): Promise<void>;
  ask(question: string, signal?: AbortSignal): Promise<string>;
  /** Handles Ctrl-C and the other signals that would end the process, until the returned function is called or the command ends. */
  onSignal(handle: (signal: NodeJS.Signals) => void): () => void;
  /** Says where the draft of `key` is when the command ends, unless it has been dropped by then. */
  reportIfUnsaved(drafts: Drafts, key: string): void;
  /** Opens a text in the person's editor, as the draft of `key`. */
  edit(drafts: Drafts, key: string, name: string, text: string): Promise<string>;
}

/** A context says where, when and for whom an operation runs. Each front makes its own. */
export interface Context {
  /** Paths in the input are relative to this folder. */
  folder: string;
  /** An agent may name nothing outside the repository, and its changes are not undoable. */
  caller: 'person' | 'agent';
  isDryRun: boolean;
  isReadOnly: boolean;
  commandLine?: CommandLine;
  /**
   * This cache lasts as long as the front, so that a server reads again only what has changed. Use it through
   * `oncePerFront`.
   */
  memory: Map<symbol, unknown>;
  /** Returns the repository around the folder, and throws if there is none. */
  repo(): Promise<Repo>;
  now(): Date;
}

export function createContext(folder: string, settings: Partial<Omit<Context, 'folder'>> = {}): Context {
  let repo: Promise<Repo> | undefined;
  return {
    folder,
    caller: 'person',
    isDryRun: false,
    isReadOnly: false,
    memory: new Map(),
    repo() {
      repo ??= openRepo(folder);
      return repo;
    },
    now: currentDate,
    ...settings,
  };
}

/** Returns a function that makes its value once for each front. */
export function oncePerFront<Value>(create: (context: Context) => Value): (context: Context) => Value {
  const key = Symbol();
  return (context) => {
    if (!context.memory.has(key)) context.memory.set(key, create(context));
    return context.memory.get(key) as Value;
  };
}

export const pathFrom = ({ folder }: Context, path = '.'): string => resolve(folder, path);

/** Converts a path in the input to one that is relative to `root`. */
export const pathInRepo = (context: Context, root: string, path: string): string =>
  relative(root, followLinks(pathFrom(context, path)));

/**
 * Returns the command line, and throws if there is none. Only operations that no tool and no screen offers may call it.
 */
export function commandLineOf({ commandLine }: Context): CommandLine {
  if (!commandLine) throw new Error('this operation runs only as a command');
  return commandLine;
}
