import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TendError } from '../../../base/errors.ts';
import { type Context, pathFrom } from '../../../base/operations/context.ts';
import { optionalText } from '../../../base/operations/fields.ts';
import type { Catalog } from '../freshness/catalog.ts';
import { emptyScopes } from '../freshness/find.ts';

export const scopeField = optionalText.describe('only this folder, package (pkg:NAME) or id');

/** Resolves a node or scope that a person gives as a path. As in git, the path is relative to the current folder. */
export function resolvePathArgument(context: Context, name: string): string {
  const path = pathFrom(context, name);
  return context.caller === 'person' && name !== '' && existsSync(path)
    ? join(realpathSync(dirname(path)), basename(path))
    : name;
}

/** Returns the scope, and throws if it covers no node. */
export function checkedScope(context: Context, catalog: Catalog, typed: string | undefined): string | undefined {
  const scope = typed === undefined ? undefined : resolvePathArgument(context, typed);
  if (scope === undefined || emptyScopes(catalog, [scope]).length === 0) return scope;
  throw new TendError(`the scope ${typed} covers no node. Give a folder, an id or pkg:NAME.`);
}

/**
 * Returns a warning for each scope that covers no node. repovine's tools accept such a scope, so it is not an error.
 */
export function scopeGaps(catalog: Catalog | TendError, scopes: string[]): string[] {
  const empty = catalog instanceof TendError ? [] : emptyScopes(catalog, scopes);
  return empty.map(
    (name) => `The scope "${name}" covers no node, so nothing in it was checked. Give a folder from the root.`,
  );
}
