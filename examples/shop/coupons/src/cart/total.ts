import type { Cents } from '../money';
import type { Cart, Line } from './cart';
import { discount } from './coupons';

function linePrice(line: Line): Cents {
  return line.product.price * line.quantity;
}

/** What the customer pays. */
export function total(cart: Cart): Cents {
  const prices = cart.lines.map((line) => linePrice(line));
  const sum = prices.reduce((a, b) => a + b, 0);
  return Math.max(0, sum - discount(sum, cart.codes));
}
