import type { ReactElement } from 'react';
import { type FocusProps, Pane, type Title } from '../../../ui/components/pane.tsx';
import { Rows } from '../../../ui/components/rows.tsx';
import { useValue } from '../../../ui/stores/store.ts';
import { span } from '../../../ui/text/line.ts';
import { FOLLOWING, filterNote, paceOf } from './texts.ts';
import type { LogView } from './view.ts';

interface Props extends FocusProps {
  log: LogView;
  width: number;
  name: string;
  /** This stands in the bottom border, unless there are filters to name. */
  note?: string;
  /** No more lines will come. */
  isDone?: boolean;
}

export const nameOfFiles = ({ logs }: LogView): string =>
  logs.length > 1 ? logs.map(({ name }) => name).join(' + ') : (logs[0]?.path ?? '');

/** A growing log is painted without React. Only a change of pace or of the filters' count renders this again. */
export function LogViewPane({ log, width, name, note, isDone, hasFocus = false, onFocus }: Props): ReactElement {
  const pace = useValue(log, paceOf);
  const filters = useValue(log, filterNote);
  const suffix = pace && !(isDone && pace === FOLLOWING) ? ` · ${pace}` : '';
  const title: Title = { text: name, suffix, isPath: true };
  const bottom = filters ? [span(filters, 'warning')] : note;
  return (
    <Pane title={title} width={width} flexGrow={1} note={bottom} hasFocus={hasFocus} onFocus={onFocus}>
      <Rows
        store={log}
        view={(size) => log.viewOf(size, hasFocus)}
        onShown={(_, size) => log.noteShown(size)}
        onScroll={(rows) => log.scrollBy(rows)}
      />
    </Pane>
  );
}
