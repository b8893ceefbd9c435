import { Box, useStdin } from 'ink';
import SelectInput from 'ink-select-input';
import { createContext, type ReactElement, useContext, useEffect, useMemo } from 'react';
import { LineText } from '../components/line-text.tsx';
import { TextView } from '../components/scroll-view.tsx';
import { useMouse } from '../input/mouse.ts';
import { useStore } from '../stores/store.ts';
import { heightOf } from '../text/content.ts';
import { span } from '../text/line.ts';
import { Dialog, useDialogRoom } from './dialog.tsx';
import type { QuestionStore } from './question-store.ts';

const WIDTH = 68;
const WIDE_WIDTH = 110;

const MenuContext = createContext<QuestionStore | undefined>(undefined);

function Pointer({ isSelected }: { isSelected?: boolean }): ReactElement {
  return (
    <Box flexShrink={0}>
      <LineText line={[span(isSelected ? '› ' : '  ', 'title')]} />
    </Box>
  );
}

function Choice({
  isSelected,
  label,
  value = 0,
}: {
  isSelected?: boolean;
  label: string;
  value?: number;
}): ReactElement {
  const store = useContext(MenuContext);
  return (
    <Box ref={useMouse({ onClick: () => store?.click(value) })} flexGrow={1}>
      <LineText line={[span(label, isSelected ? 'title' : 'plain')]} />
    </Box>
  );
}

function Menu({ store, choices, limit }: { store: QuestionStore; choices: string[]; limit: number }): ReactElement {
  const { stdin } = useStdin();
  const items = useMemo(() => choices.map((label, value) => ({ key: String(value), label, value })), [choices]);
  useEffect(() => {
    store.sendToMenu = (sequence) => stdin.write(sequence);
  }, [store, stdin]);
  return (
    <MenuContext value={store}>
      <SelectInput
        // The menu loses its place when its height changes, so it then starts again at the selected choice.
        key={limit}
        initialIndex={store.highlighted}
        items={items}
        limit={limit}
        indicatorComponent={Pointer}
        itemComponent={Choice}
        onHighlight={({ value }) => store.highlight(value)}
        onSelect={({ value }) => store.choose(value)}
      />
    </MenuContext>
  );
}

/** Shows a text that scrolls, and beneath it the menu if there are choices. */
export function QuestionDialog({ store }: { store: QuestionStore }): ReactElement {
  useStore(store);
  const { title, text, choices, isWide } = store.question;
  const room = useDialogRoom(isWide ? WIDE_WIDTH : WIDTH);
  const textRows = heightOf(text, room.width);
  // In a low terminal the menu scrolls, so that one row of the text stays in view.
  const menuRows = Math.min(choices?.length ?? 0, Math.max(1, room.height - 2));
  const gap = menuRows > 0 && textRows > 0 ? 1 : 0;
  return (
    <Dialog title={title} size={{ width: room.width, height: textRows + gap + menuRows }}>
      <TextView scroller={store.scroller} text={text} />
      {choices && (
        <Box flexDirection="column" flexShrink={0} marginTop={gap}>
          <Menu store={store} choices={choices} limit={menuRows} />
        </Box>
      )}
    </Dialog>
  );
}
