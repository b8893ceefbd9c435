import { defaultTheme, extendTheme, ProgressBar, Spinner, ThemeProvider } from '@inkjs/ui';
import { Box } from 'ink';
import { type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { Scroller } from '../stores/scroller.ts';
import { type Line, span } from '../text/line.ts';
import { prose } from '../text/prose.ts';
import { styleOf } from '../theme.ts';
import { LineText } from './line-text.tsx';
import { Pane } from './pane.tsx';
import { TextView } from './scroll-view.tsx';

// These show a pane whose content is not there: because it is loading, because there is none, or because it failed.

const BAR_WIDTH = 40;

function Themed({ children }: { children: ReactNode }): ReactElement {
  const theme = useMemo(() => {
    const accent = () => ({ color: styleOf('accent').color });
    const bar = { styles: { completed: accent }, config: () => ({ completedCharacter: '━', remainingCharacter: '─' }) };
    return extendTheme(defaultTheme, {
      components: { Spinner: { styles: { frame: () => ({ color: undefined, dimColor: true }) } }, ProgressBar: bar },
    });
  }, []);
  return <ThemeProvider theme={theme}>{children}</ThemeProvider>;
}

/** `share` is how much is done, from 0 to 1, if that is known. */
export function Loading({ label, share }: { label: string; share?: number }): ReactElement {
  return (
    <>
      <Box height={1}>
        <LineText line={[span(label, 'dim')]} />
        <Themed>
          {/* This spinner is a slow one, because each of its steps makes Ink draw a frame. */}
          <Spinner type="simpleDots" />
        </Themed>
      </Box>
      {share !== undefined && (
        <Box width={BAR_WIDTH} height={1}>
          <Themed>
            <ProgressBar value={100 * share} />
          </Themed>
        </Box>
      )}
    </>
  );
}

/** Shows a short text in a pane that has no scroller of its own. */
export function Message({ text }: { text: Line }): ReactElement {
  const [scroller] = useState(() => new Scroller());
  return <TextView scroller={scroller} text={text} />;
}

export const Empty = ({ text }: { text: string }): ReactElement => <Message text={prose(text, 'dim')} />;

export const Failure = ({ reason }: { reason: string }): ReactElement => <Message text={[span(reason, 'bad')]} />;

/** Fills a screen that the repository does not use yet. It says what the screen is for, and which key starts it. */
export function EmptyScreen({ title, purpose, hint }: { title: string; purpose: string; hint: string }): ReactElement {
  return (
    <Pane title={title} hasFocus>
      <Message text={prose(`${purpose}\n${hint}`)} />
    </Pane>
  );
}
