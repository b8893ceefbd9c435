import { collapseSpace } from '../../base/text.ts';
import { clipboardSequence } from '../../ui/terminal/clipboard.ts';
import type { ScreenStore } from '../screen-store.ts';
import type { Copyable, Frame } from '../workbench.ts';

const PREVIEW_LENGTH = 100;

/** Offers the focused pane's text and the screen's paths and commands, and copies the one that is chosen. */
export async function copyFrom(screen: ScreenStore<string, Frame>, write: (sequence: string) => void): Promise<void> {
  const { workbench, focused } = screen;
  const own = { label: focused?.findNext ? 'Text' : 'Selection', text: focused?.textToCopy() };
  const all = [own, ...(screen.copyables?.() ?? [])].flatMap(({ text, ...rest }: Copyable) =>
    text ? { ...rest, text } : [],
  );
  // The same text is offered once, under its more exact label.
  const options = all.filter((option) => all.findLast(({ text }) => text === option.text) === option);
  if (options.length === 0) return workbench.notify('There is nothing to copy here');
  const labelWidth = Math.max(...options.map(({ label }) => label.length));
  const choices = options.map(
    ({ label, text }) => `${label.padEnd(labelWidth)}  ${collapseSpace(text.slice(0, PREVIEW_LENGTH))}`,
  );
  const menu = { title: 'Copy', text: [], choices: ['Cancel', ...choices], isHarmless: true };
  const chosen = options.find(({ isDirect }) => isDirect) ?? options[(await workbench.choose(menu)) - 1];
  if (!chosen) return;
  write(clipboardSequence(chosen.text));
  chosen.onCopied?.();
  workbench.notify(`Copied: ${chosen.label.toLowerCase()}`, 'good');
}
