import { type Cents, percentOf } from '../money';

const PERCENT_OFF: Record<string, number> = { WELCOME: 10, TEATIME: 15 };

export function discount(amount: Cents, codes: string[]): Cents {
  return codes.reduce((sum, code) => sum + percentOf(amount, PERCENT_OFF[code] ?? 0), 0);
}
