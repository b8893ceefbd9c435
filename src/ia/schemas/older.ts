import type { OlderSpellings } from '../../base/schema-messages.ts';

/** Maps the spellings in the format's early documents to what replaced them. */
export const OLDER_SPELLINGS: OlderSpellings = {
  keys: new Map([
    [
      'extraction_parameter',
      'Write evaluation.parameters: [{type: extract_to_variable, name, source: "match.group(1)"}]',
    ],
    ['corresponding_rg', 'Remove it: a guide is linked by its number'],
    ['rg_ref', 'Remove it: a guide is linked by its number'],
    ['evaluation', 'Each item of events needs the wrapper "- event:"'],
  ]),
  values: new Map([
    ['state_counter', 'telemetry-counter'],
    ['metric', 'telemetry-gauge'],
    ['ROUTING', 'BGP or ROUTE_PROCESSOR'],
    ['SYSTEM', 'CHASSIS or CONTROLLER'],
  ]),
};
