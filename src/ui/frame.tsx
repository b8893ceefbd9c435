import { Box, type DOMElement, Text } from 'ink';
import SelectInput from 'ink-select-input';
import type { ReactElement } from 'react';
import type { Menu } from './dialog.ts';
import type { Size } from './line.ts';
import { TONES } from './theme.ts';

/** A layout is either a slot, which is an empty box that the painter fills, or a row or column of layouts. */
export type Layout = ({ slot: string } | { row: Layout[] } | { column: Layout[] }) & {
  /**
   * The size is in cells, along the parent's direction. Parts without a size share the rest in proportion to `grow`.
   */
  size?: number;
  grow?: number;
};

export interface FrameProps {
  size: Size;
  layout: Layout;
  dialog?: Size & { menu?: Menu };
}

export const DIALOG_SLOT = 'dialog';
export const MENU_SLOT = 'menu';

export type Slots = Map<string, DOMElement>;

function slotRef(slots: Slots, name: string): (node: DOMElement | null) => void {
  return (node) => void (node ? slots.set(name, node) : slots.delete(name));
}

function Part({ layout, slots }: { layout: Layout; slots: Slots }): ReactElement {
  const { size, grow = 1 } = layout;
  const flex = size === undefined ? { flexBasis: 0, flexGrow: grow } : { flexBasis: size, flexShrink: 0 };
  if ('slot' in layout) return <Box {...flex} ref={slotRef(slots, layout.slot)} />;
  return (
    <Box {...flex} flexDirection={'row' in layout ? 'row' : 'column'}>
      {('row' in layout ? layout.row : layout.column).map((part) => (
        <Part key={JSON.stringify(part)} layout={part} slots={slots} />
      ))}
    </Box>
  );
}

function Pointer({ isSelected }: { isSelected?: boolean }): ReactElement {
  return <Text>{isSelected ? TONES.title('› ') : '  '}</Text>;
}

function Choice({ isSelected, label }: { isSelected?: boolean; label: string }): ReactElement {
  return <Text wrap="truncate">{isSelected ? TONES.title(label) : label}</Text>;
}

/** Draws the menu. It never has Ink's focus, because tend decodes keys itself and only passes in the selection. */
function Choices({ choices, selected }: Menu): ReactElement {
  const items = choices.map((label) => ({ label, value: label }));
  return (
    <SelectInput
      key={`${selected} ${choices}`}
      items={items}
      initialIndex={selected}
      isFocused={false}
      indicatorComponent={Pointer}
      itemComponent={Choice}
    />
  );
}

/** Holds everything that Ink lays out: the slots and, on top of them, a dialog with its menu. */
export function Frame({ size, layout, dialog, slots }: FrameProps & { slots: Slots }): ReactElement {
  return (
    <Box {...size} flexDirection="column">
      <Part layout={layout} slots={slots} />
      {dialog && (
        <Box
          position="absolute"
          marginLeft={Math.floor((size.width - dialog.width) / 2)}
          marginTop={Math.floor((size.height - dialog.height) / 2)}
          width={dialog.width}
          height={dialog.height}
          paddingX={2}
          paddingY={1}
          flexDirection="column"
          justifyContent="flex-end"
          ref={slotRef(slots, DIALOG_SLOT)}
        >
          {dialog.menu && (
            <Box ref={slotRef(slots, MENU_SLOT)}>
              <Choices {...dialog.menu} />
            </Box>
          )}
        </Box>
      )}
    </Box>
  );
}
