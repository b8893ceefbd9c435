import { type JsonObject, objectFrom, own } from '../../../base/json.ts';
import { plainText } from '../../../base/text.ts';
import { asProse, fromProse, type Notation, notationToEdit } from '../review/prose.ts';
import { ANNOTATION_FIELDS } from '../store/schema.ts';
import { AnnotationError } from './write.ts';

const HEADING = /^## +(.+?)(?: +\((text|list|map|json)\))? *$/i;
const HINT = /^<!--.*-->\s*$/;
const HINTS: Record<string, string> = {
  keyExports: 'name: what it is for',
  sideEffects: '- io-write (http): description, or - pure',
  risks: '- text, or - [consumer] text, or - [boundary] text',
  envDependencies: 'NAME: what it is for',
};

function usualNotation(field: string): Notation {
  const shape = ANNOTATION_FIELDS.get(field);
  if (!shape || shape.fits('')) return 'text';
  if (shape.fits({})) return 'map';
  return shape.fits([{ kind: 'pure', text: '' }]) || shape.fits([]) ? 'list' : 'json';
}

/**
 * Formats an annotation for the editor, with a section for each field and an empty section for each missing `suggested`
 * field.
 */
export function annotationAsDocument(annotation: JsonObject, suggested: string[]): string {
  const fields = [...new Set(['summary', ...Object.keys(annotation), ...suggested])];
  const sections = fields.map((field) => {
    const value = own(annotation, field);
    const plain = value === undefined ? usualNotation(field) : notationToEdit(field, value);
    const prose = asProse(value, plain);
    // Text that would be parsed as a heading, a hint or an empty value has to be written as JSON.
    const isSafe =
      value === undefined ||
      (prose !== '' &&
        prose === prose.trim() &&
        !prose.split('\n').some((line) => HEADING.test(line) || HINT.test(line)));
    const notation = isSafe ? plain : 'json';
    const hint = value === undefined && HINTS[field] ? `<!-- ${HINTS[field]} -->\n` : '';
    return `## ${field}${notation === usualNotation(field) ? '' : ` (${notation})`}\n${hint}${asProse(value, notation)}\n`;
  });
  const others = [...ANNOTATION_FIELDS.keys()].filter(
    (field) => !fields.includes(field) && field !== 'propagationSlice',
  );
  const help = [
    'An empty section removes its field. Further fields:',
    others.slice(0, 6).join(' '),
    others.slice(6).join(' '),
  ];
  return [...sections, ...(suggested.length > 0 ? help.filter(Boolean).map((line) => `<!-- ${line} -->`) : [])]
    .join('\n')
    .trimEnd();
}

export function annotationFromDocument(document: string): JsonObject {
  const sections = new Map<string, { notation: Notation; lines: string[] }>();
  let lines: string[] | undefined;
  for (const line of plainText(document).split('\n')) {
    const [, name, notation] = HEADING.exec(line) ?? [];
    if (name === undefined) {
      if (HINT.test(line)) continue;
      if (!lines && line.trim() && !line.startsWith('# '))
        throw new AnnotationError(`"${line}" is above the first "## field" heading`);
      lines?.push(line);
      continue;
    }
    const field =
      [...ANNOTATION_FIELDS.keys()].find(
        (known) => known.toLowerCase() === name.toLowerCase().replace(/[ _:-]/g, ''),
      ) ?? name;
    if (sections.has(field)) throw new AnnotationError(`"## ${field}" appears twice. Keep one of the sections`);
    lines = [];
    sections.set(field, { notation: (notation?.toLowerCase() as Notation | undefined) ?? usualNotation(field), lines });
  }
  return objectFrom(
    [...sections].map(([field, section]) => [field, fromProse(field, section.lines.join('\n'), section.notation)]),
  );
}
