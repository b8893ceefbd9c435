import type { Product } from '../catalog/products';

export interface Line {
  product: Product;
  quantity: number;
}

export interface Cart {
  id: string;
  region: string;
  codes: string[];
  lines: Line[];
}
