// Vitest runs this once, before all test files.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import './isolate.ts';
import { spawnTend } from './commands.ts';

/** The demo takes seconds to build and a moment to copy. */
export default function buildDemo({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'tend-demo-'));
  const { status, stderr } = spawnTend(folder, ['demo', '.', '--no-open']);
  if (status !== 0) throw new Error(`The demo could not be built: ${stderr}`);
  provide('demo', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
