import type { Product } from './products';

export function toCsv(products: Product[]): string {
  return products.map(({ sku, price }) => `${sku};${price}`).join('\n');
}
