import { Box } from 'ink';
import type { ReactElement } from 'react';
import { LineText } from '../components/line-text.tsx';
import { List } from '../components/list.tsx';
import { type Command, type Hint, keyName, motionOf } from '../input/bindings.ts';
import type { Key } from '../input/keys.ts';
import { applyKey, createTextField, fieldLine, textOf } from '../input/text-field.ts';
import { ListStore } from '../stores/list-store.ts';
import { useStore } from '../stores/store.ts';
import { fit, type Line, span } from '../text/line.ts';
import { Dialog, useDialogRoom } from './dialog.tsx';
import { DialogStore } from './dialog-store.ts';

const WIDTH = 68;
const LIST_ROWS = 12;
const KEY_WIDTH = 8;

/** Holds the command palette, which finds a command by the words of its label. */
export class PaletteStore extends DialogStore {
  readonly hints: Hint[] = [
    ['↑/↓', 'select'],
    ['Enter', 'run'],
    ['Esc', 'close'],
  ];
  readonly list: ListStore<Command>;
  field = createTextField('');
  chosen: Command | undefined;

  constructor(commands: Command[]) {
    super();
    const availableFirst = commands
      .filter(({ moves }) => !moves)
      .sort((a, b) => Number(Boolean(a.whyNot)) - Number(Boolean(b.whyNot)));
    const labelOf = ({ label }: Command): string => label;
    this.list = new ListStore(this, {
      items: () => availableFirst,
      idOf: labelOf,
      textOf: labelOf,
      nameOf: labelOf,
      isFirstMatch: () => true,
    });
    this.list.restart();
  }

  press(key: Key): void {
    const motion = key.text || ['home', 'end'].includes(key.name) ? undefined : motionOf(key.name);
    if (key.name === 'escape') this.isDone = true;
    else if (key.name === 'enter') {
      const command = this.list.selected;
      // A query and its Enter may arrive in one batch. That must not run a write that the person never saw selected.
      if (!(key.batched && command?.writes)) this.chosen = command;
      this.isDone = this.chosen !== undefined;
    } else if (motion) this.list.move(motion);
    else {
      this.field = applyKey(this.field, key);
      this.list.setQuery(textOf(this.field).trim());
      this.changed();
    }
  }
}

function commandRow({ keys: [key = ''], label, whyNot }: Command): Line {
  return [...fit([span(keyName(key), 'accent')], KEY_WIDTH), span(label, whyNot ? 'dim' : 'plain')];
}

export function Palette({ store }: { store: PaletteStore }): ReactElement {
  useStore(store);
  const { width } = useDialogRoom(WIDTH);
  return (
    <Dialog title="Commands" size={{ width, height: LIST_ROWS + 1 }}>
      <Box height={1} flexShrink={0}>
        <LineText line={[span(': ', 'accent'), ...fieldLine(store.field)]} wrap="truncate-start" />
      </Box>
      <List store={store.list} renderRow={commandRow} />
    </Dialog>
  );
}
