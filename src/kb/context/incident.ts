/** What happened in one fault, as plain data from whoever handled it. An empty text is one that is not known. */
export interface Incident {
  id: string;
  session: string;
  alertId: string;
  fault: string;
  device: string;
  /** What on the device, such as a neighbour. */
  entity: string;
  severity: string | undefined;
  logLine: string;
  startedAt: number;
  endedAt: number;
  /** Such as `resolved` or `escalated`. */
  ending: string;
  message: string;
  cause: string;
  resolution: string[];
  risk: string;
  timeline: { clock: string; label: string; detail: string }[];
}
