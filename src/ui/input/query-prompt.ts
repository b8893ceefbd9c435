import type { PaneStore } from '../stores/pane-store.ts';
import { type Line, span } from '../text/line.ts';
import type { Hint } from './bindings.ts';
import type { Key } from './keys.ts';
import { applyKey, createTextField, fieldLine, type TextField, textOf } from './text-field.ts';

interface Owner {
  setQuery(query: string): void;
  findFirst(): unknown;
  close(): void;
}

/** This is the text field that `/` opens in the status row. It filters a list, or searches any other pane, as the person types. */
export class QueryPrompt {
  readonly hints: Hint[];
  private readonly pane: PaneStore;
  private readonly owner: Owner;
  private readonly isSearch: boolean;
  private field: TextField;

  constructor(pane: PaneStore, owner: Owner) {
    this.pane = pane;
    this.owner = owner;
    this.isSearch = pane.findNext !== undefined;
    this.field = createTextField(this.isSearch ? '' : pane.query);
    this.hints = [
      ['Enter', this.isSearch ? 'search' : 'keep the filter'],
      ['Esc', this.isSearch ? 'cancel' : 'clear it'],
    ];
  }

  line(): Line {
    return [span('/', 'title'), ...fieldLine(this.field)];
  }

  press(key: Key): unknown {
    if (key.name === 'escape') this.field = createTextField('');
    if (!['escape', 'enter', 'up', 'down'].includes(key.name)) {
      this.field = applyKey(this.field, key);
      // Keys that arrive together then cost one search.
      return queueMicrotask(() => this.applyQuery());
    }
    this.applyQuery();
    if (key.name === 'up' || key.name === 'down') return this.pane.move(key.name);
    this.owner.close();
    return this.isSearch && this.pane.query ? this.owner.findFirst() : undefined;
  }

  private applyQuery(): void {
    const text = textOf(this.field);
    const query = this.isSearch ? text : text.trim();
    if (query !== this.pane.query) this.owner.setQuery(query);
  }
}
