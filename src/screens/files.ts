import { pathInside } from '../base/files.ts';
import { editFile } from '../ui/editor.ts';
import type { Workbench } from './screen.ts';

/** Opens a file of the work tree in the person's editor, and reads what they changed. */
export async function openInEditor(workbench: Workbench, file: string, line?: number): Promise<void> {
  const path = pathInside(workbench.disk.snapshot.repo.root, file);
  await workbench.handOff(() => editFile(path, line));
  await workbench.disk.refresh();
}
