import { Box } from 'ink';
import { type ReactElement, type ReactNode, useContext } from 'react';
import { useMouse } from '../input/mouse.ts';
import { type Line, lineWidth, span, type Tone } from '../text/line.ts';
import { styleOf } from '../theme.ts';
import { LayerContext, PaneContext, useArea } from './contexts.ts';
import { LineText } from './line-text.tsx';

/** The borders and their padding take this many columns. */
export const PANE_COLUMNS = 4;
/** The borders take this many rows. */
export const PANE_ROWS = 2;

const MIN_TITLE_WIDTH = 3;

/** If a title is too long, only its `text` is cut: at its end, or at its start if it is a path. */
export interface Title {
  prefix?: string;
  text: string;
  suffix?: string;
  isPath?: boolean;
  tone?: Tone;
}

export interface FocusProps {
  hasFocus?: boolean;
  /** This is called when the pane is clicked. */
  /** It returns false if the pane cannot have the focus just now. */
  onFocus?(): unknown;
}

export interface PaneProps extends FocusProps {
  width?: number;
  height?: number;
  flexGrow?: number;
  title: string | Title;
  /** The note is shown in the bottom border. */
  note?: string | Line;
  children?: ReactNode;
}

function Fixed({ line }: { line: Line }): ReactElement {
  return (
    <Box flexShrink={0}>
      <LineText line={line} />
    </Box>
  );
}

function PaneTitle({ title, room }: { title: Title; room: number }): ReactElement {
  const { tone, isPath } = title;
  // If the fixed parts leave the text no room, the title is cut as a whole.
  const fixedWidth = lineWidth([span(title.prefix ?? ''), span(title.suffix ?? '')]);
  const whole: Title = { text: [title.prefix, title.text, title.suffix].join('') };
  const { prefix = '', text, suffix = '' } = fixedWidth + MIN_TITLE_WIDTH > room ? whole : title;
  return (
    <Box height={1}>
      <Fixed line={[span(` ${prefix}`, tone)]} />
      <LineText line={[span(text, tone)]} wrap={isPath ? 'truncate-start' : 'truncate'} />
      <Fixed line={[span(`${suffix} `, tone)]} />
    </Box>
  );
}

/** Draws a border with a title. Without a width or a height, a pane shares the room that its neighbours leave. */
export function Pane({ title, note, hasFocus = false, onFocus, children, ...size }: PaneProps): ReactElement {
  const box = useMouse({ onClick: onFocus });
  const area = useArea();
  const isCovered = useContext(LayerContext) === 'covered';
  const borderTone = hasFocus && !isCovered ? 'accent' : 'dim';
  const { color, dimColor } = styleOf(borderTone);
  const isFixed = size.flexGrow === undefined && (size.width ?? size.height) !== undefined;
  const flex = isFixed ? { flexShrink: 0 } : { flexBasis: 0, flexGrow: size.flexGrow ?? 1 };
  const heading = typeof title === 'string' ? { text: title } : title;
  const tone = heading.tone ?? (hasFocus ? 'title' : 'strong');
  return (
    <Box ref={box} {...size} {...flex}>
      <Box
        flexGrow={1}
        flexDirection="column"
        paddingX={1}
        borderStyle="round"
        borderColor={color}
        borderDimColor={dimColor}
      >
        <PaneContext value={{ hasFocus, borderTone, focus: onFocus }}>{children}</PaneContext>
      </Box>
      <Box
        position="absolute"
        width="100%"
        height="100%"
        paddingX={1}
        flexDirection="column"
        justifyContent="space-between"
      >
        <PaneTitle title={{ ...heading, tone }} room={(size.width ?? area.width) - PANE_COLUMNS} />
        {note && (
          <Box height={1} justifyContent="flex-end">
            <Fixed line={[span(' ')]} />
            <LineText line={typeof note === 'string' ? [span(note, 'dim')] : note} />
            <Fixed line={[span(' ')]} />
          </Box>
        )}
      </Box>
    </Box>
  );
}
