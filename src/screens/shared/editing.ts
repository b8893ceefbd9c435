import { pathInside } from '../../base/files.ts';
import { editFile, editText } from '../../ui/terminal/editor.ts';
import type { Workbench } from '../workbench.ts';

/** Opens a file of the work tree in the person's editor, and reads what they changed. */
export async function openInEditor(workbench: Workbench, file: string, line?: number): Promise<void> {
  const path = pathInside(workbench.disk.snapshot.repo.root, file);
  await workbench.handOff(() => editFile(path, line));
  await workbench.disk.refresh();
}

/** Opens a text in the person's editor. If they change it, it stays on disk as the draft of `key` until that is dropped. */
export function editDraft(workbench: Workbench, key: string, name: string, text: string): Promise<string> {
  return workbench.handOff(() => editText(workbench.drafts, key, name, text));
}
