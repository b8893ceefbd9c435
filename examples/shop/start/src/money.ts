export type Cents = number;

export function formatMoney(amount: Cents): string {
  return `€${(amount / 100).toFixed(2)}`;
}

export function percentOf(amount: Cents, percent: number): Cents {
  return Math.round((amount * percent) / 100);
}
