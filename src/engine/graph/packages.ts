import { posix } from 'node:path';
import { own, parseOrUndefined } from '../../base/json.ts';

/** How one language names its modules. */
export interface Language {
  /** In order of precedence, when two files would get one id. */
  suffixes: string[];
  indexName: string;
}

export interface Package {
  name: string;
  language: Language;
  /** The folders that its modules' paths start from, its own first. */
  bases: string[];
}

const SCRIPT: Language = {
  suffixes: ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts'],
  indexName: 'index',
};
const PYTHON: Language = { suffixes: ['.py'], indexName: '__init__' };

type ReadFile = (path: string) => string | undefined;

function slugOf(folder: string): string {
  return folder === '.' ? 'root' : folder.replaceAll('/', '-');
}

function scriptPackage(folder: string, read: ReadFile): Package {
  const name = own(parseOrUndefined(read(posix.join(folder, 'package.json'))), 'name');
  const listsOutsideFiles = read(posix.join(folder, 'tsconfig.json'))?.includes('"../');
  return {
    name: typeof name === 'string' && name ? name : slugOf(folder),
    language: SCRIPT,
    bases: listsOutsideFiles ? [folder, posix.dirname(folder), '.'] : [folder],
  };
}

function pythonPackage(folder: string, read: ReadFile): Package {
  const name = /^[ \t]*name[ \t]*=[ \t]*["']([^"'\n]+)["']/m.exec(
    read(posix.join(folder, 'pyproject.toml')) ?? '',
  )?.[1];
  return { name: name ?? slugOf(folder), language: PYTHON, bases: [folder] };
}

/** The packages among a repository's files. The root counts too, so that scripts outside any package have an id. */
export function findPackages(files: string[], read: ReadFile): Package[] {
  const foldersWith = (...markers: string[]): string[] =>
    files.filter((file) => markers.includes(posix.basename(file))).map((file) => posix.dirname(file));
  const scriptFolders = new Set([...foldersWith('tsconfig.json'), ...foldersWith('package.json'), '.']);
  const pythonFolders = new Set([...foldersWith('pyproject.toml', 'setup.py'), '.']);
  return [
    ...[...scriptFolders].map((folder) => scriptPackage(folder, read)),
    ...[...pythonFolders].map((folder) => pythonPackage(folder, read)),
  ];
}
