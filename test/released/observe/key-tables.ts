import { annotationsKeys } from '../../../src/screens/annotations/keys.ts';
import { artifactsKeys } from '../../../src/screens/artifacts/keys.ts';
import { contextKeys } from '../../../src/screens/context/keys.ts';
import { factoryKeys } from '../../../src/screens/factory/keys.ts';
import { faultsKeys } from '../../../src/screens/faults/keys.ts';
import { inboxKeys } from '../../../src/screens/inbox/keys.ts';
import { kbKeys } from '../../../src/screens/kb/keys.ts';
import { planKeys } from '../../../src/screens/plan/keys.ts';
import { reviewKeys } from '../../../src/screens/review/keys.ts';
import { shellKeys } from '../../../src/screens/shell/keys.ts';

const TABLES = {
  everywhere: shellKeys,
  inbox: inboxKeys,
  review: reviewKeys,
  annotations: annotationsKeys,
  context: contextKeys,
  artifacts: artifactsKeys,
  kb: kbKeys,
  faults: faultsKeys,
  plan: planKeys,
  factory: factoryKeys,
};

export function observeKeyTables() {
  return Object.entries(TABLES).flatMap(([screen, table]) =>
    table.flatMap(({ keys, writes }) => keys.map((key) => `${screen} ${key} ${writes ? 'writes' : 'reads'}`)),
  );
}
