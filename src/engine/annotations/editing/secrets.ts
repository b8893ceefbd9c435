import { isObject, type MaybeJson } from '../../../base/json.ts';

// These are repovine's patterns. It refuses every later write to an annotation that matches one.
const SECRETS = [
  /\bsk_(live|test)_[A-Za-z0-9]{12,}\b/,
  /\bxox[baprs]-[A-Za-z0-9-]{12}/,
  /\bgh[pousr]_\w{20}/,
  /\bAKIA[A-Z0-9]{16}\b/,
  /-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY/,
  /\b(secret|token|password|api[_\- ]?key|client[_\- ]?secret)\s*[:=]\s*["']?[\w./+=-]{8}/i,
];

/** Returns the path of each text that looks like a credential, such as `annotation.risks[0].text`. */
export function secretPaths(value: MaybeJson, path: string): string[] {
  if (typeof value === 'string') return SECRETS.some((pattern) => pattern.test(value)) ? [path] : [];
  if (Array.isArray(value)) return value.flatMap((item, at) => secretPaths(item, `${path}[${at}]`));
  return isObject(value) ? Object.entries(value).flatMap(([key, inner]) => secretPaths(inner, `${path}.${key}`)) : [];
}

export const SECRET_ADVICE =
  'looks like a secret. Name the variable and not its value; even "token: refreshed" counts, so reword it';
