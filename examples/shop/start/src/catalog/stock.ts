const reserved = new Map<string, number>();

export function reserve(sku: string, quantity: number): void {
  reserved.set(sku, (reserved.get(sku) ?? 0) + quantity);
}

export function release(sku: string): void {
  reserved.delete(sku);
}
