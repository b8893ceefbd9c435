import { Box } from 'ink';
import { type ReactElement, useMemo } from 'react';
import { entryNamed } from './screens/registry.ts';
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

/** The tabs, the status row and the footer take one row each. */
const CHROME_ROWS = 3;
const NO_KEY_NAMES = new Map<string, string>();

function CurrentScreen({ shell }: { shell: Shell }): ReactElement {
  const name = useValue(shell, ({ screenName }) => screenName);
  const current = useValue(shell, () => shell.current);
  const failure = useValue(shell, ({ screens, screenName }) => screens.failureOf(screenName));
  if (current) return <current.View store={current.store} />;
  return (
    <Pane title={entryNamed(name)?.title ?? name} hasFocus>
      {failure ? <Failure reason={failure} /> : <Loading label="Loading" />}
    </Pane>
  );
}

function CurrentDialog({ dialog }: { dialog: DialogStore }): ReactElement | undefined {
  if (dialog instanceof QuestionStore) return <QuestionDialog store={dialog} />;
  if (dialog instanceof FormStore) return <FormDialog store={dialog} />;
  return dialog instanceof PaletteStore ? <Palette store={dialog} /> : undefined;
}

function KeyHints({ shell, width }: { shell: Shell; width: number }): ReactElement {
  return <Footer hints={useDerived(shell, () => shell.hints())} width={width} />;
}

/** This is the workbench: the tabs, the current screen with any dialog over it, the status row and the footer. */
export function App({ shell }: { shell: Shell }): ReactElement {
  const { width, height } = useDerived(shell, ({ host }) => host.size());
  const dialog = useValue(shell, ({ queue }) => queue.dialog);
  const keyNames = useValue(shell, ({ current }) => current?.keyNames ?? NO_KEY_NAMES);
  const area = useMemo(() => ({ width, height: Math.max(0, height - CHROME_ROWS) }), [width, height]);
  return (
    <MouseContext value={shell.mouse}>
      <KeyNamesContext value={keyNames}>
        <Box width={width} height={height} flexDirection="column">
          <TabRow shell={shell} width={width} />
          <AreaContext value={area}>
            <Box {...area} flexShrink={0}>
              <LayerContext value={dialog ? 'covered' : 'top'}>
                <CurrentScreen shell={shell} />
              </LayerContext>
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
