import { Text, type TextProps } from 'ink';
import { memo, type ReactElement, useContext } from 'react';
import { visible } from '../../base/safe-text.ts';
import { isSameLine, type Line, type Span, span } from '../text/line.ts';
import { styleOf } from '../theme.ts';
import { KeyNamesContext, LayerContext } from './contexts.ts';

/** No terminal is this wide, and Ink keeps every text that it has measured. */
const MAX_SPAN_LENGTH = 2000;

/** Returns a function that adapts a line to its place: it names the person's own keys, and is dim beneath a dialog. */
export function useLineStyle(): (line: Line) => Line {
  const keyNames = useContext(KeyNamesContext);
  const isCovered = useContext(LayerContext) === 'covered';
  if (!isCovered && keyNames.size === 0) return (line) => line;
  return (line) =>
    line.map(({ text, tone }) => span(tone === 'key' ? (keyNames.get(text) ?? text) : text, isCovered ? 'dim' : tone));
}

interface Props {
  line: Line;
  wrap?: TextProps['wrap'];
}

const safeTextOf = ({ text }: Span): string => visible(text.slice(0, MAX_SPAN_LENGTH));

/** Draws spans as they are, on one row. Ink would pass some control sequences on, so every span is escaped. */
export const Spans = memo(
  ({ line, wrap = 'truncate' }: Props): ReactElement => (
    <Text wrap={wrap}>
      {line.map((piece, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: A span has no identity apart from its place.
        <Text key={index} {...styleOf(piece.tone)}>
          {safeTextOf(piece)}
        </Text>
      ))}
    </Text>
  ),
  // Most titles and hints stay the same from one frame to the next, and Ink would measure each of them again.
  (before, after) => before.wrap === after.wrap && isSameLine(before.line, after.line),
);

/** Draws one row of text. */
export function LineText({ line, wrap }: Props): ReactElement {
  return <Spans line={useLineStyle()(line)} wrap={wrap} />;
}
