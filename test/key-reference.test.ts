import { expect, test } from 'vitest';
import { annotationsKeys } from '../src/screens/annotations/keys.ts';
import { artifactsKeys } from '../src/screens/artifacts/keys.ts';
import { contextKeys } from '../src/screens/context/keys.ts';
import { factoryKeys } from '../src/screens/factory/keys.ts';
import { faultsKeys } from '../src/screens/faults/keys.ts';
import { inboxKeys } from '../src/screens/inbox/keys.ts';
import { kbKeys } from '../src/screens/kb/keys.ts';
import { planKeys } from '../src/screens/plan/keys.ts';
import { reviewKeys } from '../src/screens/review/keys.ts';
import { shellKeys } from '../src/screens/shell/keys.ts';
import { keyName } from '../src/ui/bindings.ts';

const INTRODUCTION = `# Keys

<!-- Generated from the key tables: run \`npx vitest run key-reference --update\`. -->

\`?\` shows these on the screen, and \`:\` finds one by name. \`--read-only\` disables those that write.
In a text field only Esc and Ctrl-C are global, and the usual line-editing keys work (Ctrl-A, Ctrl-E, Ctrl-W, Ctrl-U, Ctrl-K).
A dialog opens on its harmless choice; \`y\` or Enter on the other choice confirms, unless it arrived together with other keys.
`;

function section(title, table) {
  const rows = table.map(
    ({ keys, label, writes }) =>
      `| ${keys.map((key) => `\`${keyName(key)}\``).join(' ')} | ${label} | ${writes ? 'yes' : ''} |`,
  );
  return `\n## ${title}\n\n| Key | Does | Writes |\n|---|---|---|\n${rows.join('\n')}\n`;
}

test('docs/keys.md matches the key tables', async () => {
  const page =
    INTRODUCTION +
    section('Everywhere', shellKeys) +
    section('Inbox', inboxKeys) +
    section('Review', reviewKeys) +
    section('Annotations', annotationsKeys) +
    section('Context', contextKeys) +
    section('Artifacts', artifactsKeys) +
    section('KB', kbKeys) +
    section('Faults', faultsKeys) +
    section('Plan', planKeys) +
    section('Factory', factoryKeys);
  await expect(page).toMatchFileSnapshot('../docs/keys.md');
});
