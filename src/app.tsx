import { Box } from 'ink';
import { type ReactElement, useMemo } from 'react';
import type { FrameShell } from './screens/shell/frame-shell.ts';
import type { Shell } from './screens/shell/shell.ts';
import { StatusRow } from './screens/shell/status-row.tsx';
import { TabRow } from './screens/shell/tab-row.tsx';
import { AreaContext, KeyNamesContext, LayerContext } from './ui/components/contexts.ts';
import { Footer } from './ui/components/footer.tsx';
import { Pane } from './ui/components/pane.tsx';
import { Failure, Loading } from './ui/components/states.tsx';
import type { DialogStore } from './ui/dialogs/dialog-store.ts';
import { FormDialog } from './ui/dialogs/form.tsx';
import { FormStore } from './ui/dialogs/form-store.ts';
import { Palette, PaletteStore } from './ui/dialogs/palette.tsx';
import { QuestionDialog } from './ui/dialogs/question.tsx';
import { QuestionStore } from './ui/dialogs/question-store.ts';
import { MouseContext } from './ui/input/mouse.ts';
import { useDerived, useValue } from './ui/stores/store.ts';

/** The status row and the footer take one row each. */
const CHROME_ROWS = 2;
const NO_KEY_NAMES = new Map<string, string>();

function CurrentScreen({ shell }: { shell: Shell }): ReactElement {
  const title = useValue(shell, () => shell.title);
  const current = useValue(shell, () => shell.current);
  const failure = useValue(shell, ({ screens, screenName }) => screens.failureOf(screenName));
  if (current) return <current.View store={current.store} />;
  return (
    <Pane title={title} hasFocus>
      {failure ? <Failure reason={failure} /> : <Loading label="Loading" />}
    </Pane>
  );
}

function CurrentDialog({ dialog }: { dialog: DialogStore }): ReactElement | undefined {
  if (dialog instanceof QuestionStore) return <QuestionDialog store={dialog} />;
  if (dialog instanceof FormStore) return <FormDialog store={dialog} />;
  return dialog instanceof PaletteStore ? <Palette store={dialog} /> : undefined;
}

function KeyHints({ shell, width }: { shell: FrameShell; width: number }): ReactElement {
  return <Footer hints={useDerived(shell, () => shell.hints())} width={width} />;
}

interface FrameProps {
  shell: FrameShell;
  /** Returns the row of tabs, if there are several screens. */
  tabs?(width: number): ReactElement;
  children: ReactElement;
}

/** Shows a screen with any dialog over it, the status row and the footer. */
export function AppFrame({ shell, tabs, children }: FrameProps): ReactElement {
  const { width, height } = useDerived(shell, ({ host }) => host.size());
  const dialog = useValue(shell, ({ queue }) => queue.dialog);
  const keyNames = useValue(shell, () => shell.keyNames ?? NO_KEY_NAMES);
  const rows = Math.max(0, height - CHROME_ROWS - (tabs ? 1 : 0));
  const area = useMemo(() => ({ width, height: rows }), [width, rows]);
  return (
    <MouseContext value={shell.mouse}>
      <KeyNamesContext value={keyNames}>
        <Box width={width} height={height} flexDirection="column">
          {tabs?.(width)}
          <AreaContext value={area}>
            <Box {...area} flexShrink={0}>
              <LayerContext value={dialog ? 'covered' : 'top'}>{children}</LayerContext>
              {dialog && <CurrentDialog key={dialog.id} dialog={dialog} />}
            </Box>
          </AreaContext>
          <StatusRow shell={shell} width={width} />
          <KeyHints shell={shell} width={width} />
        </Box>
      </KeyNamesContext>
    </MouseContext>
  );
}

/** This is the workbench: the tabs, and the current screen in its frame. */
export function App({ shell }: { shell: Shell }): ReactElement {
  return (
    <AppFrame shell={shell} tabs={(width) => <TabRow shell={shell} width={width} />}>
      <CurrentScreen shell={shell} />
    </AppFrame>
  );
}
