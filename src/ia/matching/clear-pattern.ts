import { bareName, fillPattern, fillText, placeholdersIn } from '../patterns/placeholders.ts';
import { compilePattern, type Pattern } from '../patterns/python-regex.ts';
import { alwaysContains, requiredLiteralsOf } from '../patterns/structure.ts';
import type { SignatureEvent } from '../schemas/signature.ts';

const DUMMY_VALUE = 'tendStandIn';

/** The clear pattern of an event. Each fault fills its placeholders with its own values. */
export class ClearPattern {
  readonly windowMs: number;
  /** This is the pattern before any fault's values are filled in. */
  readonly pattern: Pattern;
  /** This matches the clearing line of any fault. */
  readonly anyValues: Pattern;
  readonly literals: string[] | undefined;
  /** Every clearing line contains the value of this variable, so faults with another value need not be tried. */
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
    this.anyValues = withValues(() => '\\S+');
    this.literals = requiredLiteralsOf(this.pattern);
    this.keyVariable = names.find((key) =>
      alwaysContains(
        withValues((name) => (name === key ? DUMMY_VALUE : '\\S')),
        DUMMY_VALUE,
      ),
    );
  }

  clears(variables: Record<string, string>, line: string): boolean {
    const filled = fillPattern(this.template, { variables: { ...variables, alert_vars: variables }, floats: [] });
    return 'text' in filled && compilePattern(filled.text).regex.test(line);
  }
}

/**
 * Stores items under keys, and finds those whose key occurs in a line. A lookup does not slow down as keys are added.
 */
export class SubstringIndex<Item> {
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
