import { bareName, fillPattern, fillText, placeholdersIn } from '../patterns/placeholders.ts';
import { compilePattern, type Pattern } from '../patterns/python-regex.ts';
import { alwaysHolds, cluesOf } from '../patterns/structure.ts';
import type { SignatureEvent } from '../schemas/signature.ts';

const STAND_IN = 'tendStandIn';

/** An event's clear pattern, which each fault fills with its own values. */
export class Clearing {
  readonly windowMs: number;
  /** With no value in it yet. */
  readonly pattern: Pattern;
  readonly clues: string[] | undefined;
  /** A variable whose value stands in every clearing line, so that other faults need not be tried. */
  readonly keyVariable: string | undefined;
  private readonly template: string;

  constructor({ pattern: template, lookback_period: seconds }: NonNullable<SignatureEvent['clear_event']>) {
    const names = placeholdersIn(template).map(bareName);
    const withValues = (textFor: (name: string) => string): Pattern => {
      const variables = Object.fromEntries(names.map((name) => [name, textFor(name)]));
      const filled = fillText(template, { variables: { ...variables, alert_vars: variables }, floats: [] });
      return compilePattern('text' in filled ? filled.text : template);
    };
    this.template = template;
    this.windowMs = seconds * 1000;
    this.pattern = withValues(() => '\\S');
    this.clues = cluesOf(this.pattern);
    this.keyVariable = names.find((key) =>
      alwaysHolds(
        withValues((name) => (name === key ? STAND_IN : '\\S')),
        STAND_IN,
      ),
    );
  }

  clears(variables: Record<string, string>, line: string): boolean {
    const filled = fillPattern(this.template, { variables: { ...variables, alert_vars: variables }, floats: [] });
    return 'text' in filled && compilePattern(filled.text).regex.test(line);
  }
}

/** Items under texts, found by the lines that hold those texts, in a time that does not grow with their number. */
export class ByText<Item> {
  private readonly items = new Map<string, Set<Item>>();
  private readonly lengths = new Set<number>();

  add(text: string, item: Item): void {
    this.items.set(text, (this.items.get(text) ?? new Set()).add(item));
    this.lengths.add(text.length);
  }

  delete(text: string, item: Item): void {
    const items = this.items.get(text);
    if (items?.delete(item) && items.size === 0) this.items.delete(text);
  }

  foundIn(line: string): Item[] {
    const partsOf = (length: number): string[] =>
      Array.from({ length: line.length - length + 1 }, (_, at) => line.slice(at, at + length));
    const texts =
      this.items.size <= line.length * this.lengths.size
        ? [...this.items.keys()].filter((text) => line.includes(text))
        : new Set([...this.lengths].flatMap(partsOf));
    return [...texts].flatMap((text) => [...(this.items.get(text) ?? [])]);
  }
}
