import type { Form } from '../../ui/form.ts';

const keyOf = ({ title, text, fields }: Form<unknown>): string => JSON.stringify([title, text, fields]);

/** A form's next step opens on Cancel, so one Enter too many must not cost what was typed. */
export class FormMemory {
  private readonly cancelled = new Map<string, string[]>();
  private latest: [key: string, answers: string[]] | undefined;

  /** The form with the answers that were cancelled last time, and with a way to note its new ones. */
  recall<Result>(form: Form<Result>): Form<Result> {
    const key = keyOf(form);
    const kept = this.cancelled.get(key);
    this.cancelled.delete(key);
    this.latest = undefined;
    return {
      ...form,
      fields: kept ? form.fields.map(({ label }, at) => ({ label, value: kept[at] })) : form.fields,
      read: (answers) => {
        const result = form.read(answers);
        this.latest = [key, answers];
        return result;
      },
    };
  }

  /** Ends what the latest form began. Gives whether its answers are kept. */
  close(wasCancelled: boolean): boolean {
    const kept = wasCancelled ? this.latest : undefined;
    if (kept) this.cancelled.set(...kept);
    this.latest = undefined;
    return kept !== undefined;
  }
}
