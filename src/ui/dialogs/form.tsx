import { Box } from 'ink';
import type { ReactElement } from 'react';
import { LineText } from '../components/line-text.tsx';
import { useMouse } from '../input/mouse.ts';
import { fieldLine, textOf } from '../input/text-field.ts';
import { clamp } from '../stores/pane-store.ts';
import { useStore } from '../stores/store.ts';
import { type Line, lineWidth, span } from '../text/line.ts';
import { wrap } from '../text/wrap.ts';
import { Dialog, useDialogRoom } from './dialog.tsx';
import type { FormStore } from './form-store.ts';

const WIDTH = 96;
const MAX_LABEL_WIDTH = 24;
const GAP = 2;

/** A form is laid out row by row, so that one which is too tall can show the rows around the cursor. */
interface FormRow {
  line: Line;
  /** A row of a field has the field's index. Only the first of them has a label. */
  field?: number;
  label?: string;
}

function rowsOf({ form, fields, current, problem }: FormStore<unknown>, width: number, labelWidth: number): FormRow[] {
  const paragraph = (text: Line): FormRow[] => wrap(text, width).map((line) => ({ line }));
  const fieldRows = fields.flatMap((value, field) =>
    wrap(field === current ? fieldLine(value) : [span(textOf(value))], width - labelWidth - GAP).map((line, index) => ({
      line,
      field,
      label: index === 0 ? form.fields[field]?.label : '',
    })),
  );
  return [
    ...(form.text ? paragraph([span(`${form.text}\n`)]) : []),
    ...fieldRows,
    ...(problem ? paragraph([span(`\n${problem}`, 'bad')]) : []),
  ];
}

function Row({
  store,
  row,
  labelWidth,
}: {
  store: FormStore<unknown>;
  row: FormRow;
  labelWidth: number;
}): ReactElement {
  const { line, field, label = '' } = row;
  const box = useMouse({ onClick: () => field !== undefined && store.focusField(field) });
  return (
    <Box ref={box} height={1} flexShrink={0}>
      {field !== undefined && (
        <Box width={labelWidth} marginRight={GAP} flexShrink={0}>
          <LineText line={[span(label, field === store.current ? 'title' : 'dim')]} />
        </Box>
      )}
      <LineText line={line} />
    </Box>
  );
}

export function FormDialog({ store }: { store: FormStore<unknown> }): ReactElement {
  useStore(store);
  const { width, height } = useDialogRoom(WIDTH);
  const widest = Math.max(...store.form.fields.map(({ label }) => lineWidth([span(label)])));
  const labelWidth = Math.min(widest, MAX_LABEL_WIDTH, width >> 1);
  const rows = rowsOf(store, width, labelWidth);
  const cursor = store.problem ? rows.length : rows.findIndex(({ line }) => line.some(({ tone }) => tone === 'cursor'));
  const top = clamp(cursor + 2 - height, 0, rows.length - height);
  const shown = rows.slice(top, top + height);
  return (
    <Dialog title={store.form.title} size={{ width, height: shown.length }}>
      {shown.map((row, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: A row has no identity apart from its place.
        <Row key={index} store={store} row={row} labelWidth={labelWidth} />
      ))}
    </Dialog>
  );
}
