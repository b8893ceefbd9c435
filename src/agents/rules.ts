import { isObject, type MaybeJson } from '../base/json.ts';

const ACTIONS = ['deny', 'ask', 'allow'] as const;
export type Action = (typeof ACTIONS)[number];

/** A rule is one entry in opencode's ordered list of permissions, in which the last match wins. */
export interface Rule {
  permission: string;
  pattern: string;
  action: Action;
}

export const isAction = (value: unknown): value is Action => ACTIONS.includes(value as Action);

/**
 * Returns whether a text matches an opencode pattern. `*` also matches slashes, and `git *` also matches a bare `git`.
 * It uses no regular expression, because many stars would make one slow.
 */
export function matchesPattern(pattern: string, text: string): boolean {
  if (pattern.endsWith(' *') && matchesPattern(pattern.slice(0, -2), text)) return true;
  let at = 0;
  let star = -1;
  let resume = 0;
  for (let read = 0; read < text.length; ) {
    if (pattern[at] === '*') {
      star = at++;
      resume = read;
    } else if (pattern[at] === '?' || pattern[at] === text[read]) {
      at++;
      read++;
    } else if (star >= 0) {
      at = star + 1;
      read = ++resume;
    } else return false;
  }
  return /^\**$/.test(pattern.slice(at));
}

/** Converts a `permission` map to rules. Values that are not valid actions are skipped. */
export function rulesFrom(permissions: MaybeJson): Rule[] {
  return Object.entries(isObject(permissions) ? permissions : { '*': permissions }).flatMap(([permission, value]) =>
    Object.entries(isObject(value) ? value : { '*': value }).flatMap(([pattern, action]) =>
      isAction(action) ? { permission, pattern, action } : [],
    ),
  );
}

export function actionFor(rules: Rule[], permission: string, subject = '*'): Action {
  return (
    rules.findLast((rule) => matchesPattern(rule.permission, permission) && matchesPattern(rule.pattern, subject))
      ?.action ?? 'ask'
  );
}

/** Returns the rules that still permit something. A rule is cancelled by a later rule that covers its whole pattern. */
export function grantsOf(rules: Rule[], permission: string): Rule[] {
  const own = rules.filter((rule) => matchesPattern(rule.permission, permission));
  return own.filter(
    ({ pattern, action }, at) =>
      action !== 'deny' &&
      !own.slice(at + 1).some((later) => matchesPattern(later.pattern, pattern.replaceAll('*', '\0\0'))),
  );
}

export const strongest = (actions: Action[]): Action =>
  ACTIONS.findLast((action) => actions.includes(action)) ?? 'deny';
