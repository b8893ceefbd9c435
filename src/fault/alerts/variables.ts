import { objectFrom } from '../../base/json.ts';
import { asPythonText, placeholdersIn } from '../../ia/patterns/placeholders.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import type { Opening } from '../state/journal.ts';
import type { Alert } from './alert.ts';

/** The values of these workflow keys contain variable names without braces. */
const NAMING_KEYS = ['condition', 'var_name', 'vars'];

const namesOf = new WeakMap<Workflow, Set<string>>();

/** Returns the variable names that a workflow can read. Words in its keys and descriptions do not count. */
export function namesReadBy(workflow: Workflow): Set<string> {
  const known = namesOf.get(workflow);
  if (known) return known;
  const texts = (workflow.inputs ?? []).flatMap(({ name, source }) => (source === undefined ? name : []));
  const visit = (value: unknown, key: string): void => {
    if (typeof value === 'string') texts.push(...(NAMING_KEYS.includes(key) ? [value] : placeholdersIn(value)));
    else if (Array.isArray(value)) for (const item of value) visit(item, key);
    else if (value && typeof value === 'object') for (const [name, inner] of Object.entries(value)) visit(inner, name);
  };
  visit(workflow, '');
  const names = new Set(texts.flatMap((text) => [text, ...(text.match(/\w+/g) ?? [])]));
  namesOf.set(workflow, names);
  return names;
}

/**
 * Returns the variables that distinguish one fault from another. The time, log line and search id are left out, because
 * they differ each time the alert repeats.
 */
export function identifyingVariables({ alert, repair }: Pick<Opening, 'alert' | 'repair'>): Alert['alert_vars'] {
  const used = repair && namesReadBy(repair.workflow);
  const identifies = (name: string): boolean => !/^(_|splunk_)/.test(name) && (!used || used.has(name));
  return objectFrom(Object.entries(alert.alert_vars).filter(([name]) => identifies(name)));
}

/** An alert with no workflow may have any label, and these values are shown in lists and sent to chats. */
const SECRET_NAME = /secret|token|passw|community|credential|key$/i;

const shownVariables = (opening: Pick<Opening, 'alert' | 'repair'>): [name: string, value: string][] =>
  Object.entries(identifyingVariables(opening))
    .filter(([name]) => !SECRET_NAME.test(name))
    .slice(0, 8)
    .map(([name, value]) => [name, (asPythonText(value) ?? '').slice(0, 100)]);

/** Describes the identifying variables briefly, as in `neighbor_ip 192.0.2.1, vrf_name blue`. */
export const entityOf = (opening: Pick<Opening, 'alert' | 'repair'>): string =>
  shownVariables(opening)
    .map((pair) => pair.join(' '))
    .join(', ');

/** Names what the fault is about, such as the neighbour or the port. */
export const subjectOf = (opening: Pick<Opening, 'alert' | 'repair'>): string =>
  shownVariables(opening)
    .flatMap(([, value]) => (value === 'default' ? [] : value))
    .join(' ');
