export { checkout } from './checkout/checkout';
export { findProduct } from './catalog/products';
