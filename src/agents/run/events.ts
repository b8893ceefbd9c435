import { type MaybeJson, own, ownAt, parseOrUndefined } from '../../base/json.ts';

/** A sub-agent's share is not in opencode's stream, and so not here. */
export interface Usage {
  steps: number;
  tokens: number;
  /** Those of the tokens that the model wrote. */
  output: number;
  cost: number;
}

export const NO_USAGE: Usage = { steps: 0, tokens: 0, output: 0, cost: 0 };

export const sumOf = (a: Usage, b: Usage): Usage => ({
  steps: a.steps + b.steps,
  tokens: a.tokens + b.tokens,
  output: a.output + b.output,
  cost: a.cost + b.cost,
});

export const dollars = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;

export const usageText = ({ tokens, cost }: Usage): string =>
  `${tokens.toLocaleString('en')} tokens${cost > 0 ? `, ${dollars(cost)}` : ''}`;

const numberOf = (value: MaybeJson): number => (typeof value === 'number' ? value : 0);

/** What `opencode run --format json` has said so far. */
export class Transcript {
  usage = NO_USAGE;
  session: string | undefined;
  /** Why the latest step ended. */
  reason: string | undefined;
  /** Of the latest step, since text before a tool call is no answer. */
  text = '';
  error: string | undefined;

  /** Gives what the agent did, if the line tells. */
  take(line: string): string | undefined {
    const event = parseOrUndefined(line);
    const at = (path: string): MaybeJson => ownAt(event, ...path.split('.'));
    if (typeof at('sessionID') === 'string') this.session ??= String(at('sessionID'));
    switch (own(event, 'type')) {
      case 'step_start':
        [this.text, this.reason] = ['', undefined];
        return undefined;
      case 'text':
        this.text += at('part.text') ?? '';
        return undefined;
      case 'step_finish': {
        const count = (...kinds: string[]): number =>
          kinds.reduce((sum, kind) => sum + numberOf(at(`part.tokens.${kind}`)), 0);
        const output = count('output', 'reasoning');
        const tokens = output + count('input', 'cache.read', 'cache.write');
        this.usage = sumOf(this.usage, { steps: 1, tokens, output, cost: numberOf(at('part.cost')) });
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
