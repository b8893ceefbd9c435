import { type JsonObject, listOf, own } from '../../../base/json.ts';
import { describeValue } from '../review/prose.ts';

const isBoundary = (risk: JsonObject[string]): boolean => own(risk, 'scope') === 'boundary';

/** Returns one line for each risk which says that the module must not be edited in place. */
export function boundaryLines({ risks }: JsonObject): string[] {
  return listOf(risks)
    .filter(isBoundary)
    .map((risk) => `Boundary risk: ${own(risk, 'text')}`);
}

/** Returns an annotation as plain text, with its boundary risks first. */
export function annotationLines(annotation: JsonObject): string[] {
  const { summary, propagationSlice: _bookkeeping, ...others } = annotation;
  const fields = Object.entries({ ...others, risks: listOf(others.risks).filter((risk) => !isBoundary(risk)) });
  const described = fields.flatMap(([field, value]) => {
    const text = describeValue(value);
    return text === '' ? [] : `${field}:${text.includes('\n') ? `\n${text}` : ` ${text.replace(/^- /, '')}`}`;
  });
  return [...boundaryLines(annotation), String(summary ?? ''), ...described];
}
