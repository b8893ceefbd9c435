import type { Form } from '../../ui/dialogs/form-store.ts';

const keyOf = ({ title, text, fields }: Form<unknown>): string => JSON.stringify([title, text, fields]);

const textsOf = (forms: Map<string, string[]>): string[] =>
  [...forms.values()].map((answers) => answers.filter(Boolean).join('\n'));

/** Remembers the answers of forms. A form's next step opens on Cancel, so one Enter too many must not cost what was typed. */
export class FormMemory {
  private readonly cancelled = new Map<string, string[]>();
  private readonly refused = new Map<string, string[]>();
  private readonly latest = new Map<string, string[]>();

  /** Returns the form with the answers that were cancelled last time, and records its new ones. */
  recall<Result>(form: Form<Result>): Form<Result> {
    const key = keyOf(form);
    const kept = this.cancelled.get(key);
    this.cancelled.delete(key);
    return {
      ...form,
      fields: kept ? form.fields.map(({ label }, at) => ({ label, value: kept[at] })) : form.fields,
      read: (answers) => {
        const result = form.read(answers);
        this.refused.delete(key);
        this.latest.set(key, answers);
        return result;
      },
    };
  }

  /** Returns the answers that a step which is still under way has taken, and has not saved yet. */
  pendingAnswers(): string[] {
    return textsOf(this.latest);
  }

  /** Returns the answers that a person wanted saved, and that an error kept from being saved. */
  refusedAnswers(): string[] {
    return textsOf(this.refused);
  }

  /** Ends a step that failed. Returns whether it had answers, which are kept. */
  fail(): boolean {
    for (const [key, answers] of this.latest) this.refused.set(key, answers);
    return this.close(true);
  }

  /** Ends the step that the latest forms belong to. Returns whether their answers are kept. */
  close(wasCancelled: boolean): boolean {
    const kept = wasCancelled ? [...this.latest] : [];
    for (const [key, answers] of kept) this.cancelled.set(key, answers);
    this.latest.clear();
    return kept.length > 0;
  }
}
