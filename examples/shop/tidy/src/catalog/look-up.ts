import { findProduct, type Product } from './products';

/** Customers paste SKUs from mails, with spaces and capitals. */
export function lookUp(typed: string): Product | undefined {
  return findProduct(typed.trim().toLowerCase());
}
