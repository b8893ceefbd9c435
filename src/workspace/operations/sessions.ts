import * as z from 'zod';
import { findRepo } from '../../base/git/repo.ts';
import { field, optionalText } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { faultContext } from '../../fault/kb-context.ts';
import { findSession, sessionName } from '../../fault/operations/shared.ts';
import { incidentOf } from '../../fault/run/incident.ts';
import { testFromSession } from '../../fault/state/replay.ts';
import { planCapture } from '../../ia/curation/captured-test.ts';
import { libraryOf } from '../../ia/operations/shared.ts';
import { contextYaml } from '../../kb/context/context.ts';
import { planIncident } from '../../kb/curation/incident.ts';
import { modeField, openVault, vaultField } from '../../kb/operations/shared.ts';

// These operations join live faults to the artifacts and to the knowledge base.

export const captureSession = defineOperation({
  command: 'ia capture',
  summary: "Add a finished live session to its workflow's tests",
  example: 'tend ia capture edge-1',
  input: z.object({ session: sessionName }),
  positional: ['session'],
  asksFirst: true,
  async plan(context, input) {
    const { store, session } = await findSession(context, input.session, 'over');
    return planCapture(await libraryOf(context), session.alertId, testFromSession(store.root, session));
  },
});

export const fileIncident = defineOperation({
  command: 'kb incident',
  summary: 'File a finished live session as an incident page',
  example: 'tend kb incident edge-1',
  input: z.object({ session: sessionName, vault: vaultField }),
  positional: ['session'],
  async plan(context, input) {
    const { target, vault } = await openVault(context, input);
    const { store, session } = await findSession(context, input.session, 'over');
    return { target, ...planIncident(vault, incidentOf(store.root, session), context.now()) };
  },
});

export const contextOfFault = defineOperation({
  command: 'kb context',
  summary: 'Print the business rules and the history for a fault',
  example: 'tend kb context --alert AD000101 --device edge-1',
  input: z.object({
    alert: field(z.string(), "the alert's id", { value: 'id', argument: 'alert_def_id' }),
    device: field(z.string(), 'the device', { value: 'name', argument: 'device_hostname' }),
    at: field(optionalText, 'as 2026-05-30T22:00Z; now by default', { value: 'time', argument: 'time' }),
    severity: field(optionalText, "a level such as SEV-2, or a signature's severity, in place of the alert's", {
      value: 'level',
    }),
    mode: modeField,
    vault: vaultField,
  }),
  async run(context, input) {
    const { vault } = await openVault(context, input);
    // Signatures come from this repository, even if the vault is kept elsewhere.
    const { root } = (await findRepo(context.folder)) ?? vault.place;
    const found = faultContext(vault, root, input);
    const { block, sources, related } = found;
    return {
      summary: `${block.kb_sev_level}, known issue: ${block.kb_known_issue_match}`,
      result: { ...block, sources, related },
      yaml: contextYaml(found),
      gaps: Object.entries(sources).flatMap(([key, { reason }]) =>
        block[key as keyof typeof sources] === 'unknown' ? `${key}: ${reason}` : [],
      ),
    };
  },
  tool: {
    name: 'kb_context',
    description:
      'Returns the kb-reader block for a fault: severity, response time, change window, escalation, and the known issue and incident that match.',
    result: ({ result, yaml }) => ({ ...result, yaml }),
  },
});
