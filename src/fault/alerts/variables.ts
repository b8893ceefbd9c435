import { placeholdersIn } from '../../ia/patterns/placeholders.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';

/** These hold names with no braces around them. */
const NAMING_KEYS = ['condition', 'var_name', 'vars'];

/** The names that a workflow can read. Its keys and its prose are not among them. */
export function namesReadBy(workflow: Workflow): Set<string> {
  const texts = (workflow.inputs ?? []).flatMap(({ name, source }) => (source === undefined ? name : []));
  const visit = (value: unknown, key: string): void => {
    if (typeof value === 'string') texts.push(...(NAMING_KEYS.includes(key) ? [value] : placeholdersIn(value)));
    else if (Array.isArray(value)) for (const item of value) visit(item, key);
    else if (value && typeof value === 'object') for (const [name, inner] of Object.entries(value)) visit(inner, name);
  };
  visit(workflow, '');
  return new Set(texts.flatMap((text) => [text, ...(text.match(/\w+/g) ?? [])]));
}
