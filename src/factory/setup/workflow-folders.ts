import { join } from 'node:path';
import { namesIn } from '../../base/files.ts';
import { type Finding, fileFinding } from '../../base/findings.ts';
import { WORKFLOW_FOLDERS } from '../settings.ts';

export type ForgeKind = 'forgejo' | 'gitea';

/** A forge reads only the first of its workflow folders that exists. Gitea does not know Forgejo's. */
function presentFolders(root: string, kind: ForgeKind): string[] {
  const known = WORKFLOW_FOLDERS.slice(WORKFLOW_FOLDERS.indexOf(`.${kind}/workflows`));
  return known.filter((folder) => namesIn(join(root, folder)).length > 0);
}

/** Returns the folder that the forge reads, since making one that comes before it would stop the repository's CI. */
export function workflowFolder(root: string, kind: ForgeKind): string {
  return presentFolders(root, kind)[0] ?? `.${kind}/workflows`;
}

export function hiddenWorkflows(root: string, kind: ForgeKind): Finding[] {
  const [read, ...hidden] = presentFolders(root, kind);
  return hidden
    .filter((folder) => namesIn(join(root, folder)).some((name) => /\.ya?ml$/.test(name)))
    .map((folder) => {
      const message = `these workflows do not run on ${kind === 'gitea' ? 'Gitea' : 'Forgejo'}, which reads only ${read}/. If they should, move all workflows into one folder.`;
      return fileFinding('warning', 'hidden-workflows', folder, message);
    });
}
