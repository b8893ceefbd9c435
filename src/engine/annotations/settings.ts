import * as z from 'zod';
import { optional } from '../../base/settings.ts';

export const ANNOTATION_SETTINGS = z.object({
  annotations: optional(z.strictObject({ freshness: optional(z.enum(['meaning', 'exact'])) })),
});
