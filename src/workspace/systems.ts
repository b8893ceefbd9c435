import { agentsSystem } from '../agents/system.ts';
import type { System } from '../base/system.ts';
import { annotationsSystem } from '../engine/annotations/system.ts';
import { contextSystem } from '../engine/bootstrap/system.ts';
import { planSystem } from '../engine/planning/system.ts';
import { factorySystem } from '../factory/system.ts';
import { faultSystem } from '../fault/system.ts';
import { artifactsSystem } from '../ia/system.ts';
import { kbSystem } from '../kb/system.ts';

/** Lists every system, in the order in which the help, the inbox and the checks show them. */
export const SYSTEMS: System[] = [
  annotationsSystem,
  contextSystem,
  agentsSystem,
  artifactsSystem,
  kbSystem,
  faultSystem,
  planSystem,
  factorySystem,
];
