import { Text, type TextProps } from 'ink';
import { type ReactElement, useContext } from 'react';
import { visible } from '../../base/safe-text.ts';
import { type Line, span } from '../text/line.ts';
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

/** Draws spans as they are, on one row. Ink would pass some control sequences on, so every span is escaped. */
export function Spans({ line, wrap = 'truncate' }: { line: Line; wrap?: TextProps['wrap'] }): ReactElement {
  return (
    <Text wrap={wrap}>
      {line.map(({ text, tone }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: A span has no identity apart from its place.
        <Text key={index} {...styleOf(tone)}>
          {visible(text.slice(0, MAX_SPAN_LENGTH))}
        </Text>
      ))}
    </Text>
  );
}

/** Draws one row of text. */
export function LineText({ line, wrap }: { line: Line; wrap?: TextProps['wrap'] }): ReactElement {
  return <Spans line={useLineStyle()(line)} wrap={wrap} />;
}
