import { send } from '../billing/invoice';
import { charge } from '../billing/payment';
import type { Cart } from '../cart/cart';
import { total } from '../cart/total';
import { release, reserve } from '../catalog/stock';

export async function checkout(cart: Cart, address: string): Promise<boolean> {
  for (const line of cart.lines) reserve(line.product.sku, line.quantity);
  const paid = await charge(cart.id, total(cart));
  if (paid) await send(cart, address);
  else for (const line of cart.lines) release(line.product.sku);
  return paid;
}
