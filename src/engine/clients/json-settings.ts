import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import { readWorkFile } from '../../base/changes/work-files.ts';
import { TendError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject, own, ownAt, prettyJson } from '../../base/json.ts';
import { syntaxMessage } from '../../base/strict-json.ts';

/** Holds an agent client's settings file, which is JSON with comments. */
export interface JsonSettings {
  path: string;
  text: string | undefined;
  data: JsonObject;
}

/**
 * Reads the first of `files` that exists, or else treats the last as empty. Each of `sections` must be an object if it
 * is present.
 */
export function readJsonSettings(root: string, files: string[], sections: string[]): JsonSettings {
  const path = files.find((file) => readWorkFile(root, file) !== undefined) ?? files.at(-1) ?? '';
  const text = readWorkFile(root, path);
  const source = text?.replace('\uFEFF', ' ') ?? '';
  const errors: ParseError[] = [];
  const data = (parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}) as Json;
  const [error] = errors;
  const place = { file: path, line: source.slice(0, error?.offset ?? 0).split('\n').length };
  if (error)
    throw new TendError(syntaxMessage(source, error.error, error.offset), {
      rule: 'invalid-json',
      place,
    });
  const wrong = sections.find((section) => !isObject(own(data, section) ?? {}));
  if (!isObject(data) || wrong)
    throw new TendError(`the file and its "${wrong ?? sections[0]}" must be objects.`, {
      rule: 'invalid-config',
      place,
    });
  return { path, text, data };
}

function formattingOf(source: string): { insertSpaces: boolean; tabSize: number; eol: string; indent: string } {
  const indent = /^[ \t]+(?=")/m.exec(source)?.[0] ?? '  ';
  return {
    insertSpaces: indent[0] === ' ',
    tabSize: indent.length,
    eol: source.includes('\r\n') ? '\r\n' : '\n',
    indent,
  };
}

/** Adds an item at the end of a list. */
export function withItem(text: string, keys: string[], item: Json): string {
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const source = text.slice(bom.length);
  return bom + applyEdits(source, modify(source, [...keys, -1], item, { formattingOptions: formattingOf(source) }));
}

/** Adds a key at the end of its object, in the file's own indentation and line endings. Comments and other keys stay. */
export function withEntry(text: string | undefined, blank: JsonObject, keys: string[], entry: Json): string {
  const bom = text?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const source = text?.trim() ? text.slice(bom.length) : prettyJson(blank);
  const formattingOptions = formattingOf(source);
  const { indent } = formattingOptions;
  // The new key is formatted by hand, because the library's formatter also rewrites the neighbouring lines.
  const plain = modify(source, [...keys], entry, {});
  const [edit] = plain;
  if (!edit || plain.length > 1 || !/^,/.test(edit.content) || !source.trim().includes('\n')) {
    return bom + applyEdits(source, modify(source, [...keys], entry, { formattingOptions }));
  }
  const data = parse(source) as Json;
  const depth = keys.findIndex((_key, at) => ownAt(data, ...keys.slice(0, at + 1)) === undefined);
  const margin = formattingOptions.eol + indent.repeat(depth + 1);
  const value = keys.slice(depth + 1).reduceRight((inner, key): Json => ({ [key]: inner }), entry);
  const property = `${margin}"${keys[depth]}": ${JSON.stringify(value, null, indent).replaceAll('\n', margin)}`;
  // A comment at the end of the last line stays with that line.
  const [tail = '', comma = '', comment = ''] =
    /^(?:[ \t]*(,))?([ \t]*\/\/[^\r\n]*)?/.exec(source.slice(edit.offset)) ?? [];
  return `${bom}${source.slice(0, edit.offset)},${comment}${property}${comma}${source.slice(edit.offset + tail.length)}`;
}
