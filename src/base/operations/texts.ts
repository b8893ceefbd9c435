import { buffer } from 'node:stream/consumers';
import { TendError } from '../errors.ts';
import { readText } from '../files.ts';
import { decode, plainText } from '../text.ts';
import { type Context, commandLineOf, oncePerFront, pathFrom } from './context.ts';

export const STANDARD_INPUT = '-';

/** Returns whether a text is piped into the command. */
export const hasPipedInput = ({ commandLine }: Context): boolean =>
  commandLine !== undefined && !commandLine.input.isTTY;

export const nameOfFile = (file: string): string => (file === STANDARD_INPUT ? 'standard input' : file);

/** A pipe can be read only once, and an operation may plan more than once. */
export const pipedBytes = oncePerFront((context) => buffer(commandLineOf(context).input));

/** Reads a file that a person named, or standard input for `-`, without a BOM and with LF line endings. */
export async function readNamedText(context: Context, file: string, limit?: number): Promise<string> {
  const text =
    file === STANDARD_INPUT
      ? decode(await pipedBytes(context), nameOfFile(file))
      : readText(pathFrom(context, file), file, limit);
  if (text === undefined) throw new TendError('no such file.', { place: { file } });
  return plainText(text);
}
