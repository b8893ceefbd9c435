import * as z from 'zod';

export const DRAFT_NUMBER = '000000';

export const idOf = (prefix: string): z.ZodString =>
  z.string().regex(new RegExp(`^${prefix}\\d{6}$`), `must be ${prefix} and six digits`);
export const semver = z.string().regex(/^\d+\.\d+\.\d+$/, 'must be a version such as "1.0.0"');
export const date = z.string().regex(/^\d{4}-\d{2}-\d{2}$/, 'must be a date such as "2026-01-31"');
export const description = z.string().min(10);
export const seconds = z.int().min(0);
export const texts = z.array(z.string());

/** Returns a schema for a mapping that has exactly one of these keys. */
export function oneOf<Shape extends z.ZodRawShape>(shape: Shape) {
  return z
    .strictObject(shape)
    .partial()
    .refine((value) => Object.keys(value).length === 1, `must have exactly one of ${Object.keys(shape).join(', ')}`)
    .meta({ minProperties: 1, maxProperties: 1 });
}
