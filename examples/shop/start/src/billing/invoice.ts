import type { Cart } from '../cart/cart';
import { total } from '../cart/total';
import { formatMoney } from '../money';

export function render(cart: Cart): string {
  const rows = cart.lines.map((line) => `${line.quantity} x ${line.product.name}`);
  return [...rows, `Total: ${formatMoney(total(cart))}`].join('\n');
}

export async function send(cart: Cart, address: string): Promise<void> {
  const body = JSON.stringify({ to: address, text: render(cart) });
  await fetch(`${process.env.MAIL_URL}/send`, { method: 'POST', body });
}
