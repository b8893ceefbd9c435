import { attempt, TendError } from '../base/errors.ts';
import { capitalized } from '../base/text.ts';
import type { Dialog } from './dialog.ts';
import type { Key } from './keys.ts';
import { fit, type Line, lineWidth, type Size, span } from './line.ts';
import { clamp, Scroller, type Viewport } from './scroller.ts';
import { applyKey, createTextField, fieldLine, type TextField, textOf } from './text-field.ts';
import { wrap } from './wrap.ts';

const MAX_LABEL_WIDTH = 24;

export interface Form<Result> {
  title: string;
  text?: string;
  /** If `isSuggestion` is set, typing or pasting first replaces the value. Any other key keeps it for editing. */
  fields: { label: string; value?: string; isSuggestion?: boolean }[];
  /** Converts the trimmed answers into the result. If it throws a TendError, the form shows that and stays open. */
  read(answers: string[]): Result;
  /** The form opens with these answers, and with the reason why they were not taken. */
  refused?: { answers: string[]; reason: string };
}

const asProblem = (message: string): string => message.replace(/^[a-z]+ /, capitalized);

/** A dialog with one or more single-line text fields. */
export class FormDialog<Result> implements Dialog {
  readonly title: string;
  readonly width = 96;
  readonly hints: Dialog['hints'];
  result: Result | undefined;
  private readonly form: Form<Result>;
  private readonly fields: TextField[];
  private readonly scroller = new Scroller();
  private readonly touched = new Set<number>();
  private cursor = 0;
  private problem: string | undefined;

  constructor(form: Form<Result>) {
    this.form = form;
    this.title = form.title;
    this.fields = form.fields.map(({ value = '' }, at) => createTextField(form.refused?.answers[at] ?? value));
    this.problem = form.refused && asProblem(form.refused.reason);
    if (form.refused) for (const at of form.fields.keys()) this.touched.add(at);
    const moving: Dialog['hints'] = form.fields.length > 1 ? [['Tab', 'next field']] : [];
    this.hints = [['Enter', 'continue'], ...moving, ['Ctrl-U', 'clear'], ['Esc', 'cancel']];
  }

  /** Returns each field that the person has changed, after its label. */
  typedText(): string {
    return this.form.fields
      .flatMap(({ label, value = '' }, at) => {
        const text = textOf(this.fields[at] ?? createTextField(value));
        return text === value || text === '' ? [] : `${label}: ${text}`;
      })
      .join('\n');
  }

  heightAt(width: number): number {
    return this.rowsAt(width).length;
  }

  body({ width, height }: Size): Viewport {
    const rows = this.rowsAt(width);
    const cursor = this.problem ? rows.length - 1 : rows.findIndex((row) => row.some(({ tone }) => tone === 'cursor'));
    return this.scroller.viewAroundCursor(rows.length, height, (at) => rows[at] ?? [], cursor);
  }

  press(key: Key): boolean {
    const { fields, cursor } = this;
    const step = { tab: 1, down: 1, 'shift+tab': -1, up: -1 }[key.name];
    this.problem = undefined;
    if (key.name === 'enter') return !key.batched && this.submit();
    if (step) this.cursor = (cursor + step + fields.length) % fields.length;
    else {
      const replacesValue = key.text && this.form.fields[cursor]?.isSuggestion && !this.touched.has(cursor);
      fields[cursor] = applyKey((replacesValue ? undefined : fields[cursor]) ?? createTextField(''), key);
      this.touched.add(cursor);
    }
    return key.name === 'escape';
  }

  private submit(): boolean {
    const result = attempt(() => this.form.read(this.fields.map((field) => textOf(field).trim())));
    if (result instanceof TendError) this.problem = asProblem(result.message);
    else this.result = result;
    return this.problem === undefined;
  }

  private rowsAt(width: number): Line[] {
    const { text, fields } = this.form;
    const indent = clamp(Math.max(...fields.map(({ label }) => lineWidth([span(label)]))), 0, MAX_LABEL_WIDTH) + 2;
    const rows = this.fields.flatMap((field, at) => {
      const isCurrent = at === this.cursor;
      const label = [...fit([span(fields[at]?.label ?? '', isCurrent ? 'title' : 'dim')], indent - 2), span('  ')];
      return wrap(isCurrent ? fieldLine(field) : [span(textOf(field))], width - indent).map((row, nth) => [
        ...(nth === 0 ? label : [span(' '.repeat(indent))]),
        ...row,
      ]);
    });
    return [
      ...(text ? [...wrap([span(text)], width), []] : []),
      ...rows,
      ...(this.problem ? [[], ...wrap([span(this.problem, 'bad')], width)] : []),
    ];
  }
}
