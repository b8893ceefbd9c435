import { isMap, isScalar, isSeq, parseDocument, type Scalar, stringify } from 'yaml';
import { findFrontMatter } from '../../base/front-matter.ts';
import type { Json } from '../../base/json.ts';
import { documentOf } from '../../base/yaml.ts';
import { withValue } from '../../base/yaml-edits.ts';
import { InlineScanner, type Link, type Range } from './inline.ts';

const MAX_LENGTH = 100_000;
const KEY = /^["']?[\w-]+["']?:(\s|$)/;

/** A property's values stay as they were typed: a date is a string, and so are `no` and `1.10`. */
export interface Property {
  key: string;
  start: number;
  values: string[];
  isList: boolean;
}

export interface FrontMatter {
  /** This is the offset at which the body starts. It is 0 if there is no front matter. */
  bodyStart: number;
  /** The map's keys are in lower case. */
  properties: Map<string, Property>;
  links: Link[];
  /** These are the places where `[[X]]` has no quotes, so that YAML reads it as a nested list. */
  unquotedLinks: Range[];
  problem?: { start: number; message: string };
}

/** Reports text that was meant as front matter, but that Obsidian does not recognize as such. */
function misplacedFrontMatter(text: string): FrontMatter['problem'] {
  const [whole, above = ''] = /^(\s*(?:# .*\n\s*)?)---[ \t]*\n/.exec(text.slice(0, 1000)) ?? [];
  const below = text.slice(whole?.length, 2000);
  if (!whole || !KEY.test(below)) return undefined;
  if (above === '') return { start: 0, message: 'the front matter is never closed. End it with a line of ---.' };
  const message = 'front matter must start on the first line. Move it to the top of the page.';
  return /^(type|title|tags|aliases):/m.test(below) ? { start: above.length, message } : undefined;
}

function linksIn(text: string, { range, type, value }: Scalar, offset: number): Link[] {
  if (!range || !String(value).includes('[')) return [];
  const within = type === 'QUOTE_SINGLE' ? 'single-quotes' : 'properties';
  const from = offset + range[0];
  const source = text.slice(from, offset + range[1]);
  // A YAML writer may wrap a long value in the middle of a link.
  const written = new InlineScanner(type === 'BLOCK_LITERAL' ? source : source.replaceAll('\n', ' '));
  const meant = new InlineScanner(String(value));
  for (const scanner of [written, meant]) scanner.scan({ start: 0, end: Infinity }, within, false);
  // The place comes from the source, and the target from the value, in which YAML's escapes are undone.
  return written.links.map((link, at) => {
    const { path, subpath } = (meant.links.length === written.links.length && meant.links[at]) || link;
    // In double quotes, an escaped pipe has two backslashes.
    const pathEnd = link.pathEnd - Number(source.startsWith('\\\\|', link.pathEnd - 1));
    const place = { start: from + link.start, end: from + link.end, pathStart: from + link.pathStart };
    return { ...link, ...place, pathEnd: from + pathEnd, path, subpath };
  });
}

/** Returns the scalar values at any depth, without the keys. */
function scalarsUnder(node: unknown): Scalar[] {
  if (isMap(node)) return node.items.flatMap(({ value }) => scalarsUnder(value));
  if (isSeq(node)) return node.items.flatMap(scalarsUnder);
  return isScalar(node) ? [node] : [];
}

export function readFrontMatter(text: string): FrontMatter {
  const range = findFrontMatter(text);
  const front: FrontMatter = { bodyStart: range?.bodyStart ?? 0, properties: new Map(), links: [], unquotedLinks: [] };
  if (!range) return { ...front, problem: misplacedFrontMatter(text) };
  const broken = (reason: string, at = 0): FrontMatter => ({
    ...front,
    problem: { start: range.start + at, message: `the front matter ${reason}.` },
  });
  if (range.end > MAX_LENGTH) return broken('is over the limit of 100,000 characters');
  const { contents, errors } = parseDocument(text.slice(range.start, range.end), {
    schema: 'failsafe',
    prettyErrors: false,
    logLevel: 'error',
  });
  if (errors[0]) return broken(`is not valid YAML: ${errors[0].message}`, errors[0].pos[0]);
  if (!isMap(contents)) return contents === null ? front : broken('has to be lines of "key: value"');
  for (const { key, value } of contents.items) {
    if (!isScalar(key)) continue;
    const items = isSeq(value) ? value.items : [value];
    const scalars = items.filter((item): item is Scalar.Parsed => isScalar(item));
    const unquoted = [value, ...items].flatMap((node) => {
      const [start = 0, end = 0] = isSeq(node) ? (node.range ?? []) : [];
      const place = { start: range.start + start, end: range.start + end };
      return /^\[\[[^[\]"\n]+\]\]$/.test(text.slice(place.start, place.end)) ? place : [];
    });
    front.unquotedLinks.push(...unquoted.filter((place, at) => place.start !== unquoted[at - 1]?.start));
    front.links.push(...scalarsUnder(value).flatMap((scalar) => linksIn(text, scalar, range.start)));
    front.properties.set(String(key.value).toLowerCase(), {
      key: String(key.value),
      start: range.start + key.range[0],
      values: scalars
        .filter((scalar) => scalar.type !== 'PLAIN' || !/^(~|null)$/.test(String(scalar.value)))
        .map((scalar) => String(scalar.value ?? '').trim())
        .filter(Boolean),
      isList: isSeq(value),
    });
  }
  return front;
}

/**
 * Writes YAML as Obsidian does, with unquoted dates, block lists and quoted links. `no` and `12:30` are quoted for YAML
 * 1.1.
 */
const writeProperties = (value: unknown): string =>
  stringify(value, { lineWidth: 0, aliasDuplicateObjects: false, compat: documentOf('').schema.tags });

export function frontMatterOf(properties: Record<string, Json | undefined>): string {
  return `---\n${writeProperties(properties)}---\n`;
}

/**
 * Returns each property's lines as they were typed, by lower-case key. The result is undefined unless each key starts a
 * line, which rules out JSON.
 */
export function propertyLines(text: string, { properties }: FrontMatter): Map<string, string> | undefined {
  const all = [...properties].sort(([, a], [, b]) => a.start - b.start);
  if (all.some(([, { start }]) => text[start - 1] !== '\n') || /^---\s*\{/.test(text)) return undefined;
  const end = findFrontMatter(text)?.end;
  return new Map(all.map(([key, { start }], at) => [key, text.slice(start, all[at + 1]?.[1].start ?? end)]));
}

/** Returns the text with these properties set. Every other byte stays as it was. */
export function withProperties(text: string, file: string, values: Record<string, Json>): string {
  const range = findFrontMatter(text);
  if (!range) return `${frontMatterOf(values)}\n${text}`;
  const { properties } = readFrontMatter(text);
  const yaml = Object.entries(values).reduce(
    (edited, [key, value]) =>
      withValue(edited, file, [properties.get(key.toLowerCase())?.key ?? key], value, writeProperties),
    text.slice(range.start, range.end),
  );
  return text.slice(0, range.start) + yaml + text.slice(range.end);
}
