import { type Cents, percentOf } from '../money';

const RATES: Record<string, number> = { de: 19, fr: 20, nl: 21 };

export function withTax(amount: Cents, region = process.env.SHOP_REGION ?? 'de'): Cents {
  return amount + percentOf(amount, RATES[region] ?? 0);
}
