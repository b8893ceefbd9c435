import { basename, extname, posix, relative, resolve, sep } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { NodeHtmlMarkdown } from 'node-html-markdown';
import { decodePage } from '../../base/charsets.ts';
import { TendError } from '../../base/errors.ts';
import { followLinks, readBytes, statOf, tooLarge } from '../../base/files.ts';
import { request } from '../../base/http.ts';
import { dayOf, decode, kebabCase, plainText, unusedName } from '../../base/text.ts';
import { frontMatterOf } from '../pages/front-matter.ts';
import { RAW } from '../places.ts';
import { sourceBytes } from '../vault/sources.ts';
import type { Vault } from '../vault/vault.ts';
import { nameFor } from './names.ts';

/** The page that holds a source's text has to stay under 5 MB. */
const MAX_TEXT_BYTES = 4 * 1024 * 1024;
const MAX_ATTACHMENT_BYTES = 50 * 1024 * 1024;
const FETCH_LIMIT_MS = 30_000;
const IMAGE = /\.(png|jpe?g|gif|webp|svg|bmp|avif)$/i;
const DOCUMENT = /\.(pdf|docx?|xlsx?|pptx?|od[tsp]|vsdx|pcap(ng)?|zip)$/i;

/** A source that is about to be ingested. */
export interface Incoming {
  /** The source's path in the vault or, if it is not there yet, its preferred path. */
  path: string;
  isInVault: boolean;
  bytes: Buffer;
  /** An image that the source describes. */
  image?: { path: string; bytes: Buffer };
}

/**
 * Returns a source's text, or `undefined` for a binary document or an image, which only a person or a model can read.
 */
export function textOf({ path, bytes }: Incoming, file: string): string | undefined {
  if (DOCUMENT.test(path) || IMAGE.test(path)) return undefined;
  if (bytes.length > MAX_TEXT_BYTES) throw tooLarge(file, bytes.length, MAX_TEXT_BYTES);
  const text = plainText(decode(bytes, file));
  if (text.includes('\0') || text.trim() === '')
    throw new TendError(text.trim() ? 'holds binary data, not text.' : 'is empty.', { place: { file } });
  return /\.html?$/i.test(path) ? markdownOf(text) : text;
}

/** A page's title becomes its heading, unless it has one. */
function markdownOf(html: string): string {
  const [element = '', title] = /<title>([^<]+)<\/title>/i.exec(html.split(/<body|<svg/i, 1).join()) ?? [];
  const heading = title && !/<h1[\s>]/i.test(html) ? `<h1>${title}</h1>` : '';
  return NodeHtmlMarkdown.translate(heading + html.replace(/^\s*<!doctype[^>]*>/i, '').replace(element, ''));
}

export function fromVault(vault: Vault, path: string): Incoming {
  return { path, isInVault: true, bytes: sourceBytes(vault, path) };
}

export function fromText(name: string, text: string): Incoming {
  return { path: `${RAW}/${nameFor(name)}.md`, isInVault: false, bytes: Buffer.from(text) };
}

/** Reads a source from a file anywhere on disk. Error messages refer to the file as `typed`. */
function fromFile(vault: Vault, path: string, typed: string, now: Date): Incoming {
  const inVault = relative(vault.path, followLinks(path)).split(sep).join('/');
  const bytes = readBytes(path, typed, MAX_ATTACHMENT_BYTES);
  if (!bytes) throw new TendError('no such file.', { place: { file: typed } });
  if (inVault.startsWith(`${RAW}/`)) return { path: inVault, isInVault: true, bytes };
  const extension = extname(path).replace(/[^.\w]/g, '');
  const name = nameFor(basename(path, extname(path)));
  if (!IMAGE.test(path)) return { path: `${RAW}/${name}${extension}`, isInVault: false, bytes };
  const placeOf = (stem: string): string => `_attachments/images/${stem}${extension.toLowerCase()}`;
  const isOther = (place: string): boolean => vault.files.includes(place) && !sourceBytes(vault, place).equals(bytes);
  // Another image with the same name and day would get the same description, and so be skipped as unchanged.
  const stem = unusedName(`${kebabCase(name) || 'image'}-${dayOf(now)}`, (each) => isOther(placeOf(each)), '-');
  const image = { path: placeOf(stem), bytes };
  const front = frontMatterOf({
    title: name,
    source_type: 'image',
    original_file: basename(path),
    fetched: dayOf(now),
  });
  return {
    path: `${RAW}/images/${stem}.md`,
    isInVault: false,
    bytes: Buffer.from(`${front}\n![[${image.path}]]\n`),
    image,
  };
}

async function download(url: string): Promise<{ type: string; bytes: Buffer }> {
  const response = await request(url, { timeoutMs: FETCH_LIMIT_MS });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_TEXT_BYTES) throw new Error('it is over the limit of 4 MB');
    chunks.push(chunk);
  }
  return { type: response.headers.get('content-type') ?? 'text/plain', bytes: Buffer.concat(chunks) };
}

/** Downloads a web page as a Markdown source under `.raw/articles/`. */
async function fromUrl(url: string, now: Date): Promise<Incoming> {
  const { type, bytes } = await download(url).catch((error: Error) => {
    throw new TendError(`${url} cannot be fetched: ${(error.cause instanceof Error ? error.cause : error).message}.`);
  });
  if (!/^text\/|json|xml/.test(type))
    throw new TendError(`${url} is ${type}, not text. Download it, and ingest the file.`);
  const { pathname, hostname } = new URL(url);
  const slug = kebabCase(posix.parse(unescapeUrl(pathname)).name).slice(0, 100) || kebabCase(hostname);
  const utf8 = Buffer.from(decodePage(bytes, type, url));
  const text = textOf({ path: type.includes('html') ? 'page.html' : 'page.md', isInVault: false, bytes: utf8 }, url);
  const front = frontMatterOf({ source_url: url, fetched: dayOf(now) });
  return {
    path: `${RAW}/articles/${slug}-${dayOf(now)}.md`,
    isInVault: false,
    bytes: Buffer.from(`${front}\n${text?.trim()}\n`),
  };
}

/** Reads the source that a person named: a URL, or a path relative to `folder`, to the vault or to its `.raw/`. */
export async function incomingFrom(vault: Vault, folder: string, typed: string, now: Date): Promise<Incoming> {
  if (/^https?:\/\//i.test(typed)) return fromUrl(typed, now);
  const paths = [folder, vault.path, resolve(vault.path, RAW)].map((base) => resolve(base, typed));
  return fromFile(vault, paths.find((path) => statOf(path)) ?? resolve(folder, typed), typed, now);
}
