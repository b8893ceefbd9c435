export type Cents = number;

export function formatMoney(amount: Cents): string {
  return `€${(amount / 100).toFixed(2)}`;
}

export function percentOf(amount: Cents, percent: number): Cents {
  const exact = (amount * percent) / 100;
  return exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact);
}
