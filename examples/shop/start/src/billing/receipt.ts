import type { Cart } from '../cart/cart';
import { render } from './invoice';

/** For the till in the tea room, whose paper is 32 characters wide. */
export function receipt(cart: Cart): string {
  return render(cart).replace(/^(.{32}).+$/gm, '$1');
}
