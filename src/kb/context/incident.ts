/** Describes what happened in one fault, as plain data from whoever handled it. An empty string means unknown. */
export interface Incident {
  id: string;
  session: string;
  alertId: string;
  fault: string;
  device: string;
  /** This is the affected part of the device, such as a neighbour. */
  entity: string;
  severity: string | undefined;
  logLine: string;
  startedAt: number;
  endedAt: number;
  /** Says how the session ended, such as `resolved` or `escalated`. */
  ending: string;
  message: string;
  cause: string;
  resolution: string[];
  risk: string;
  timeline: { clock: string; label: string; detail: string }[];
}
