import type { Cents } from '../money';

export async function charge(cartId: string, amount: Cents): Promise<boolean> {
  for (let attempt = 1; attempt <= 3; attempt++) {
    const response = await fetch(`${process.env.PAYMENT_URL}/charges`, {
      method: 'POST',
      headers: { 'Idempotency-Key': cartId },
      body: JSON.stringify({ amount }),
    });
    if (response.status < 500) return response.ok;
  }
  return false;
}
