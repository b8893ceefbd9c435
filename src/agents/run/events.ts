import { type MaybeJson, own, ownAt, parseOrUndefined } from '../../base/json.ts';

/** Usage leaves out sub-agents, because opencode's event stream does not report theirs. */
export interface Usage {
  steps: number;
  tokens: number;
  /** This is how many of the tokens the model wrote. */
  output: number;
  cost: number;
}

export const NO_USAGE: Usage = { steps: 0, tokens: 0, output: 0, cost: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  steps: a.steps + b.steps,
  tokens: a.tokens + b.tokens,
  output: a.output + b.output,
  cost: a.cost + b.cost,
});

export const dollars = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;

export const usageText = ({ tokens, cost }: Usage): string =>
  `${tokens.toLocaleString('en')} tokens${cost > 0 ? `, ${dollars(cost)}` : ''}`;

const numberOf = (value: MaybeJson): number => (typeof value === 'number' ? value : 0);

/** Collects what `opencode run --format json` has printed so far. */
export class Transcript {
  usage = NO_USAGE;
  session: string | undefined;
  /** Says why the latest step ended. */
  reason: string | undefined;
  /** Holds only the latest step's text, because text before a tool call is not an answer. */
  text = '';
  error: string | undefined;

  /** Reads one line of output. If the line reports a tool call, it returns a description of that call. */
  readLine(line: string): string | undefined {
    const event = parseOrUndefined(line);
    const at = (path: string): MaybeJson => ownAt(event, ...path.split('.'));
    if (typeof at('sessionID') === 'string') this.session ??= String(at('sessionID'));
    switch (own(event, 'type')) {
      case 'step_start':
        this.text = '';
        this.reason = undefined;
        return undefined;
      case 'text':
        this.text += at('part.text') ?? '';
        return undefined;
      case 'step_finish': {
        const count = (...kinds: string[]): number =>
          kinds.reduce((sum, kind) => sum + numberOf(at(`part.tokens.${kind}`)), 0);
        const output = count('output', 'reasoning');
        const tokens = output + count('input', 'cache.read', 'cache.write');
        this.usage = addUsage(this.usage, { steps: 1, tokens, output, cost: numberOf(at('part.cost')) });
        this.reason = String(at('part.reason'));
        return undefined;
      }
      case 'error':
        this.error = String(at('error.data.message') ?? at('error.name'));
        return undefined;
      case 'tool_use': {
        const subject = ['filePath', 'pattern', 'url', 'name', 'command']
          .map((key) => at(`part.state.input.${key}`))
          .find(Boolean);
        return `${at('part.tool')} ${subject ?? ''}`.trim();
      }
      default:
        return undefined;
    }
  }
}
