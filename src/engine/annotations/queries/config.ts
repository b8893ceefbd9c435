import { TendError } from '../../../base/errors.ts';
import { compareText } from '../../../base/text.ts';
import { withinTime } from '../../../base/time-limit.ts';
import { shortName } from '../../graph/ids.ts';
import { type Paging, pageOf } from '../reports/page.ts';
import { packageOf, type Scope } from './scope.ts';

const PUBLIC = /^(NEXT_PUBLIC|NUXT_PUBLIC|EXPO_PUBLIC|PUBLIC|VITE|REACT_APP|GATSBY)_/;
const SECRET = /(^|_)(SECRET|TOKEN|PASSWORD|PASSWD|CREDENTIALS?|(API|PRIVATE|ACCESS)_?KEY)(_|$)/i;
const MATCH_MS = 1000;

function kindOf(name: string): string {
  if (PUBLIC.test(name)) return 'public-config';
  return SECRET.test(name) ? 'secret' : 'env';
}

function compiled(source: string): RegExp {
  try {
    return new RegExp(source, 'i');
  } catch (error) {
    throw new TendError(`namePattern is not a regular expression: ${String(error)}`);
  }
}

/** Lists each environment variable that a module in the scope reads. It has names only, never values. */
export function configReport(
  { members }: Scope,
  kinds: string[],
  namePattern = '',
  paging: Paging,
): { total: number } & Record<string, unknown> {
  const pattern = compiled(namePattern);
  const all = members.flatMap((node) =>
    (node.outline.variables ?? []).map((name) => ({
      kind: kindOf(name),
      name,
      moduleId: node.id,
      moduleLabel: shortName(node.id),
      packageName: packageOf(node),
    })),
  );
  const ofKinds = all.filter(({ kind }) => kinds.length === 0 || kinds.includes('all') || kinds.includes(kind));
  const found = withinTime(MATCH_MS, () => ofKinds.filter(({ name }) => pattern.test(name)))?.value;
  if (!found) throw new TendError(`namePattern took more than ${MATCH_MS} ms. Make it simpler.`);
  const { items, truncation } = pageOf(
    found.sort((a, b) => compareText(a.name, b.name) || compareText(a.moduleId, b.moduleId)),
    paging,
  );
  return { items, total: found.length, truncation };
}
