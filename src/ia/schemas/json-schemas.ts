import * as z from 'zod';
import { bundleSchema } from './bundle.ts';
import { groupSettingsSchema } from './group-settings.ts';
import { signatureSchema } from './signature.ts';
import { workflowSchema } from './workflow.ts';

const SCHEMAS = new Map<string, z.ZodType>([
  ['fs', signatureSchema],
  ['raw', workflowSchema],
  ['tests', bundleSchema],
  ['tend', groupSettingsSchema],
]);
/** Returns the JSON Schema of each kind of file, for use by an editor or a model. */
export const jsonSchemas = (): Map<string, object> =>
  new Map([...SCHEMAS].map(([kind, schema]) => [kind, z.toJSONSchema(schema, { target: 'draft-7', io: 'input' })]));
