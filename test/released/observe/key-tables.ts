import { nameOf, SCREENS } from '../../../src/screens/registry.ts';
import { shellKeys } from '../../../src/screens/shell/keys.ts';

const factsOf = (screen, table) =>
  table.flatMap(({ keys, writes }) => keys.map((key) => `${screen} ${key} ${writes ? 'writes' : 'reads'}`));

/** A key may move from a screen's table to the shared one, since it still works on that screen. */
export async function observeKeyTables() {
  const screens = await Promise.all(
    SCREENS.map(async (entry) => factsOf(nameOf(entry), [...(await entry.load()).screen.keys, ...shellKeys])),
  );
  return [...factsOf('everywhere', shellKeys), ...screens.flat()];
}
