import { attempt, TendError } from '../../base/errors.ts';
import { capitalized } from '../../base/text.ts';
import type { Hint } from '../input/bindings.ts';
import type { Key } from '../input/keys.ts';
import { applyKey, createTextField, type TextField, textOf } from '../input/text-field.ts';
import { DialogStore } from './dialog-store.ts';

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

const STEPS: Record<string, number> = { tab: 1, down: 1, 'shift+tab': -1, up: -1 };

const asSentence = (message: string): string => message.replace(/^[a-z]+ /, capitalized);

/** Holds the single-line text fields of a form. */
export class FormStore<Result> extends DialogStore {
  readonly form: Form<Result>;
  readonly hints: Hint[];
  readonly fields: TextField[];
  /** This is the index of the field that has the keyboard. */
  current = 0;
  problem: string | undefined;
  result: Result | undefined;
  private readonly touched = new Set<number>();

  constructor(form: Form<Result>) {
    super();
    this.form = form;
    this.fields = form.fields.map(({ value = '' }, index) => createTextField(form.refused?.answers[index] ?? value));
    this.problem = form.refused && asSentence(form.refused.reason);
    if (form.refused) for (const index of form.fields.keys()) this.touched.add(index);
    const moving: Hint[] = form.fields.length > 1 ? [['Tab', 'next field']] : [];
    this.hints = [['Enter', 'continue'], ...moving, ['Ctrl-U', 'clear'], ['Esc', 'cancel']];
  }

  /** Returns each field that the person has changed, after its label. */
  typedText(): string {
    return this.form.fields
      .flatMap(({ label, value = '' }, index) => {
        const text = textOf(this.fields[index] ?? createTextField(value));
        return text === value || text === '' ? [] : `${label}: ${text}`;
      })
      .join('\n');
  }

  focusField(index: number): void {
    this.current = (index + this.fields.length) % this.fields.length;
    this.changed();
  }

  press(key: Key): void {
    const step = STEPS[key.name];
    this.problem = undefined;
    this.changed();
    if (key.name === 'escape') this.isDone = true;
    else if (step) this.focusField(this.current + step);
    else if (key.name !== 'enter') this.type(key);
    else if (!key.batched) this.submit();
  }

  private type(key: Key): void {
    const { fields, current } = this;
    const replacesValue = key.text && this.form.fields[current]?.isSuggestion && !this.touched.has(current);
    fields[current] = applyKey((replacesValue ? undefined : fields[current]) ?? createTextField(''), key);
    this.touched.add(current);
  }

  private submit(): void {
    const result = attempt(() => this.form.read(this.fields.map((field) => textOf(field).trim())));
    if (result instanceof TendError) this.problem = asSentence(result.message);
    else this.result = result;
    this.isDone = this.problem === undefined;
  }
}
