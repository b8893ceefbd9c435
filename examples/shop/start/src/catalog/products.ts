import type { Cents } from '../money';

export interface Product {
  sku: string;
  name: string;
  price: Cents;
}

const products: Product[] = [
  { sku: 'tea-01', name: 'Sencha, 100 g', price: 890 },
  { sku: 'pot-02', name: 'Cast iron pot', price: 4500 },
];

export function findProduct(sku: string): Product | undefined {
  return products.find((product) => product.sku === sku);
}
