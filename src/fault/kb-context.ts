import { currentDate } from '../base/host.ts';
import { signatureFacts } from '../ia/catalog/facts.ts';
import { Reader } from '../ia/files/reader.ts';
import { type Context, contextFor } from '../kb/context/context.ts';
import { alertId, parseDateTime } from '../kb/context/request.ts';
import type { Mode } from '../kb/search/query.ts';
import { readKbSettings } from '../kb/settings.ts';
import type { Vault } from '../kb/vault/vault.ts';

export interface FaultQuestion {
  alert: string;
  device: string;
  at?: string;
  mode?: Mode;
  severity?: string;
}

/** Returns the knowledge base's context for a fault, using the signatures and settings of the repository at `root`. */
export function faultContext(
  vault: Vault,
  root: string,
  { alert, device, at, mode = 'standard', severity }: FaultQuestion,
): Context {
  return contextFor(vault, {
    alert: alertId(alert),
    device: device.trim(),
    at: at === undefined ? currentDate() : parseDateTime(at),
    mode,
    severity,
    signature: signatureFacts(new Reader(root), alertId(alert)),
    settings: readKbSettings(root),
  });
}
