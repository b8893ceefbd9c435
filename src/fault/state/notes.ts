import { TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { isObject, parseOrUndefined } from '../../base/json.ts';
import type { SessionStore } from './store.ts';

const MAX_NOTE_LENGTH = 4000;

export interface Note {
  by: string;
  at: number;
  text: string;
}

/** Notes have a file of their own, since only a session's runner may write to its journal and its log. */
export const notesFileOf = (store: SessionStore, id: string): string => store.path('notes', `${id}.jsonl`);

export function readNotes(store: SessionStore, id: string): Note[] {
  return (readText(notesFileOf(store, id)) ?? '').split('\n').flatMap((line) => {
    const note = line && parseOrUndefined(line);
    return isObject(note) ? { by: String(note.by), at: Number(note.at), text: String(note.text) } : [];
  });
}

export function newNote(typed: string, by: string, at: number): Note {
  const text = typed.trim();
  if (!text) throw new TendError('the note is empty.');
  if (text.length > MAX_NOTE_LENGTH) throw new TendError(`a note can have ${MAX_NOTE_LENGTH} characters at most.`);
  return { by, at, text };
}

export function addNote(store: SessionStore, id: string, note: Note): void {
  // The line break in front keeps this note whole after one that a crash has cut short.
  store.append(notesFileOf(store, id), `\n${JSON.stringify({ version: 1, ...note })}`, true);
}

export const noteFacts = ({ by, at, text }: Note): object => ({ by, at: new Date(at).toISOString(), text });
