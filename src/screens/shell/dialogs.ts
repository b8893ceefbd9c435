import { isExpected } from '../../base/errors.ts';
import { type Form, FormStore } from '../../ui/dialogs/form-store.ts';
import { type Question, QuestionStore } from '../../ui/dialogs/question-store.ts';
import type { KeyQueue } from '../../ui/input/key-queue.ts';
import type { Tone } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { FormMemory } from './form-memory.ts';

/** An error that is no longer than this fits in the status row. */
const SHORT_MESSAGE = 50;

/** Opens the shell's dialogs, and sees to it that nothing typed in a form is lost. */
export class Dialogs {
  private readonly queue: KeyQueue;
  private readonly notify: (text: string, tone?: Tone) => void;
  private readonly forms = new FormMemory();

  constructor(queue: KeyQueue, notify: Dialogs['notify']) {
    this.queue = queue;
    this.notify = notify;
  }

  /** Shows a text that asks nothing. */
  show(title: string, message: string): Promise<void> {
    return this.queue.open(new QuestionStore({ title, text: prose(message) }));
  }

  async choose(question: Question): Promise<number> {
    const dialog = new QuestionStore(question);
    await this.queue.open(dialog);
    if (dialog.chosen === 0 && this.forms.close(true))
      this.notify('Cancelled. The same key brings back what you typed.');
    return dialog.chosen;
  }

  async fill<Result>(form: Form<Result>): Promise<Result | undefined> {
    const dialog = new FormStore(this.forms.recall(form));
    await this.queue.open(dialog);
    return dialog.result;
  }

  /** A new key has been pressed on the screen, so the forms of the one before have done their work. */
  endStep(): void {
    this.forms.close(false);
  }

  /** Explains an error that a key caused. Anything unexpected ends the program, with the terminal restored. */
  async explain(error: unknown): Promise<void> {
    if (!isExpected(error)) throw error;
    const message = error.message + (this.forms.fail() ? '\n\nThe same key brings back what you typed.' : '');
    if (message.length <= SHORT_MESSAGE) this.notify(message, 'bad');
    else await this.show('Not done', message);
  }

  /** Returns what has been typed in forms and is not saved. */
  typedTexts(): string[] {
    const { dialog, isBusy } = this.queue;
    return [
      ...this.forms.refusedAnswers(),
      ...(dialog || isBusy ? this.forms.pendingAnswers() : []),
      ...(dialog instanceof FormStore ? [dialog.typedText()] : []),
    ];
  }
}
