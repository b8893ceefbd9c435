import * as z from 'zod';
import type { Context } from '../../base/operations/context.ts';
import { type Library, loadLibrary } from '../files/library.ts';
import { Reader } from '../files/reader.ts';

export const draftName = z.string().describe("a draft's name, id or folder");

export async function libraryOf(context: Context): Promise<Library> {
  return loadLibrary(new Reader((await context.repo()).root));
}
