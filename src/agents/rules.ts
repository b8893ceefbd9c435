import { isObject, type MaybeJson } from '../base/json.ts';

const ACTIONS = ['deny', 'ask', 'allow'] as const;
export type Action = (typeof ACTIONS)[number];

/** One line of opencode's ordered list, in which the last match wins. */
export interface Rule {
  permission: string;
  pattern: string;
  action: Action;
}

export const isAction = (value: unknown): value is Action => ACTIONS.includes(value as Action);

/** `*` crosses slashes, and `git *` also fits a bare `git`. No regular expression, which many stars would make slow. */
export function fits(pattern: string, text: string): boolean {
  if (pattern.endsWith(' *') && fits(pattern.slice(0, -2), text)) return true;
  let [at, star, resume] = [0, -1, 0];
  for (let read = 0; read < text.length; ) {
    if (pattern[at] === '*') [star, resume] = [at++, read];
    else if (pattern[at] === '?' || pattern[at] === text[read]) [at, read] = [at + 1, read + 1];
    else if (star >= 0) [at, read] = [star + 1, ++resume];
    else return false;
  }
  return /^\**$/.test(pattern.slice(at));
}

/** From a `permission` map. What is no action is left out. */
export function rulesFrom(permissions: MaybeJson): Rule[] {
  return Object.entries(isObject(permissions) ? permissions : { '*': permissions }).flatMap(([permission, value]) =>
    Object.entries(isObject(value) ? value : { '*': value }).flatMap(([pattern, action]) =>
      isAction(action) ? { permission, pattern, action } : [],
    ),
  );
}

export function actionFor(rules: Rule[], permission: string, subject = '*'): Action {
  return rules.findLast((rule) => fits(rule.permission, permission) && fits(rule.pattern, subject))?.action ?? 'ask';
}

/** The rules that still let something through. A later rule cancels one whose whole pattern it covers. */
export function grantsOf(rules: Rule[], permission: string): Rule[] {
  const own = rules.filter((rule) => fits(rule.permission, permission));
  return own.filter(
    ({ pattern, action }, at) =>
      action !== 'deny' && !own.slice(at + 1).some((later) => fits(later.pattern, pattern.replaceAll('*', '\0\0'))),
  );
}

export const strongest = (actions: Action[]): Action =>
  ACTIONS.findLast((action) => actions.includes(action)) ?? 'deny';
