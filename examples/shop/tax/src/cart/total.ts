import { withTax } from '../billing/tax';
import type { Cents } from '../money';
import type { Cart, Line } from './cart';

function linePrice(line: Line): Cents {
  return withTax(line.product.price * line.quantity);
}

/** What the customer pays. */
export function total(cart: Cart): Cents {
  const prices = cart.lines.map((line) => linePrice(line));
  const sum = prices.reduce((gross, price) => gross + price, 0);
  return sum;
}
