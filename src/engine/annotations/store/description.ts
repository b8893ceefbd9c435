import * as z from 'zod';
import { EFFECT_KINDS, RISK_SCOPES } from './schema.ts';

const texts = z.array(z.string());
const map = z.record(z.string(), z.string());
const textOrMap = z.union([z.string(), map]);

/**
 * Returns the schema that describes an annotation to a model. It validates nothing: the engine does that, so that every
 * front gives the same messages.
 */
export const annotationDescription = (): z.ZodType => {
  const { properties } = z.toJSONSchema(
    z
      .object({
        summary: z.string().describe('What the module is for, in 12 characters or more. A new annotation needs it.'),
        keyExports: map.describe('Export name to purpose.'),
        assumptions: texts,
        sideEffects: z
          .array(
            z.object({
              kind: z.enum(EFFECT_KINDS),
              subtype: z.string().optional(),
              description: z.string().optional(),
            }),
          )
          .min(1),
        risks: z
          .array(z.union([z.string(), z.object({ text: z.string(), scope: z.enum(RISK_SCOPES).optional() })]))
          .describe('Scope consumer: importers must check something. Scope boundary: do not edit in place.'),
        patterns: texts,
        flowDescription: z.string(),
        invariants: texts,
        extensionPoints: texts,
        integrationPoints: textOrMap,
        stateShape: textOrMap,
        dataFlow: textOrMap,
        envDependencies: map.describe('Variable name to purpose. Never a value.'),
      })
      .partial(),
  );
  return z.looseObject({}).meta({ properties }).optional();
};
