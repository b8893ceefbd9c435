import { TendError } from './errors.ts';

/** The HTML standard puts the tag in the first 1,024 bytes, but real pages often have it a little later. */
const META_SEARCH_BYTES = 4096;
const CHARSET_PARAMETER = /\bcharset\s*=\s*["']?\s*([\w:.-]+)/i;
const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** Returns the standard name of the charset that a header or a tag declares, or `undefined` if Node knows no such charset. */
function charsetIn(declaration: string): string | undefined {
  const label = CHARSET_PARAMETER.exec(declaration)?.[1];
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

function charsetOfMetaTag(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, META_SEARCH_BYTES).replace(/<!--.*?-->/gs, '');
  const charset = (head.match(/<meta\s[^>]*>/gi) ?? []).map(charsetIn).find(Boolean);
  // A tag that could be read as ASCII is not in UTF-16, whatever it says.
  return charset?.startsWith('utf-16') ? 'utf-8' : charset;
}

function charsetOf(bytes: Buffer, contentType: string): string {
  const start = bytes.toString('hex', 0, 3);
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1];
  const tagged = /html/i.test(contentType) ? charsetOfMetaTag(bytes) : undefined;
  return marked ?? charsetIn(contentType) ?? tagged ?? 'utf-8';
}

/** Decodes a downloaded page by its byte order mark, else its `Content-Type`, else its HTML meta tag, else as UTF-8. */
export function decodePage(bytes: Buffer, contentType: string, url: string): string {
  const charset = charsetOf(bytes, contentType);
  const decoder = new TextDecoder(charset, { fatal: true });
  try {
    // Without `stream`, some versions of Node read windows-1252 as ISO 8859-1, and lose its quotes and its euro sign.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    const reason = `not ${charset.toUpperCase()} text. Download it, save it as UTF-8, and ingest the file.`;
    throw new TendError(reason, { rule: 'not-utf8', place: { file: url } });
  }
}
