import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';

const fileOf = (kind) => new URL(`../interface/${kind}.txt`, import.meta.url);

export const pinned = (kind) => readFileSync(fileOf(kind), 'utf8').split('\n').filter(Boolean);

/**
 * Fails if a released fact is not among today's. `covers` chooses the lines of the file that these facts answer for.
 *
 * `requirements` maps each fact that demands something of a caller to the fact of the command or object that demands it.
 * These are compared the other way round: dropping one breaks no caller, but adding one to something released does.
 */
export function expectKept(kind, facts, { covers = (_fact) => true, requirements = new Map() } = {}) {
  const released = new Set(pinned(kind));
  const today = new Set(facts);
  const missing = [...released].filter((fact) => covers(fact) && !fact.endsWith(' required') && !today.has(fact));
  const newlyRequired = [...requirements]
    .filter(([fact, owner]) => released.has(owner) && !released.has(fact))
    .map(([fact]) => fact);
  expect.soft(missing, `Released facts in ${kind}.txt no longer hold`).toEqual([]);
  expect.soft(newlyRequired, 'Callers of the release do not give these').toEqual([]);
  // A fact that no test answers for would be pinned and never checked.
  expect([...today].filter((fact) => !covers(fact))).toEqual([]);

  if (process.env.TEND_PIN === '1' && missing.length === 0 && newlyRequired.length === 0) {
    const all = new Set([...released, ...today, ...requirements.keys()]);
    writeFileSync(fileOf(kind), `${[...all].sort().join('\n')}\n`);
  }
}
