import { withinTime } from '../../base/time-limit.ts';
import type { Library } from '../../ia/files/library.ts';
import { rulesOf } from '../../ia/matching/loading.ts';
import { messageOf } from '../../ia/matching/log-line.ts';
import type { Rule } from '../../ia/matching/rules.ts';

const LINE_LIMIT_MS = 50;
const MAX_REMEMBERED = 2000;

/** Finds the published signature that a line on the screen matches. */
export class SignatureMarks {
  private readonly rules: Set<Rule>;
  private readonly known = new Map<string, Rule | undefined>();

  constructor({ groups }: Library) {
    this.rules = new Set(rulesOf(groups.filter(({ isDraft }) => !isDraft)).rules);
  }

  ruleFor(line: string): Rule | undefined {
    const { known } = this;
    if (known.size > MAX_REMEMBERED) known.clear();
    if (!known.has(line))
      known.set(
        line,
        [...this.rules].find((rule) => this.matches(rule, line)),
      );
    return known.get(line);
  }

  private matches(rule: Rule, line: string): boolean {
    const lower = line.toLowerCase();
    const events = rule.events.filter(
      ({ literals }) => literals?.some((text) => lower.includes(text.toLowerCase())) ?? true,
    );
    if (events.length === 0) return false;
    const result = withinTime(LINE_LIMIT_MS, () => events.some(({ test }) => test(line, () => messageOf(line))));
    // A pattern that runs away would hold up every frame.
    if (!result) this.rules.delete(rule);
    return result?.value ?? false;
  }
}
