import { join, posix } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { type Finding, fileFinding, sortFindings } from '../../base/findings.ts';
import { gitAnswer, runGit } from '../../base/git/run.ts';
import { isObject, keysOfAll, own, parseOrUndefined } from '../../base/json.ts';
import { nearest } from '../../base/nearest.ts';
import { type Claim, claimsIn } from './claims.ts';
import { CONTEXT_FILES, META, POINTER } from './context-files.ts';
import { JUSTFILE, justRecipes, MAKEFILE, makeTargets } from './facts/tasks.ts';
import { hiddenInstructions } from './hidden-files.ts';
import { type ContextStatus, remarksOn } from './status.ts';
import { type Tree, textAt } from './tree.ts';

const FILE_TYPE =
  /\.([cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|c|h|cpp|sh|sql|tf|md|json|ya?ml|toml|ini|cfg|proto|css|html|vue)$/;
/** A path that starts with any other unknown folder may be a package's or another repository's. */
const USUAL_FOLDER = /^(src|lib|app|apps|packages|cmd|internal|scripts?|tools|docs?|tests?|config|\.github)$/;
/**
 * These paths are created by a build or at run time, even if git does not ignore them. They are reported only if git
 * once tracked them.
 */
const OUTPUT =
  /(^|\/)(dist|build|out|target|bin|obj|coverage|tmp|logs?|node_modules|\.venv|\.git|AgentsReport)\/|(^|\/)\.env/;
const NOTE_RULES = ['no-pointer', 'leftover-context', 'empty-context'];

type PathClaim = Extract<Claim, { kind: 'path' }> & { file: string };
type TaskClaim = Exclude<Claim, { kind: 'path' }>;

function packageScripts(text: string): ReturnType<typeof makeTargets> {
  const data = parseOrUndefined(text);
  return { names: keysOfAll(own(data, 'scripts')), isOpen: !isObject(data) };
}

const TASK_FILES = {
  script: { pattern: /(^|\/)package\.json$/, read: packageScripts, noun: 'package.json has that script' },
  make: { pattern: MAKEFILE, read: makeTargets, noun: 'Makefile has that target' },
  just: { pattern: JUSTFILE, read: justRecipes, noun: 'justfile has that recipe' },
};

/**
 * Returns why a command cannot run, if it cannot. Unless a `cd` says where it runs, any project in the repository may
 * define it.
 */
function taskProblem({ root, files }: Tree, { kind, name, command, folder }: TaskClaim): string | undefined {
  const { pattern, read, noun } = TASK_FILES[kind];
  const all = files.filter((file) => pattern.test(file));
  const own = all.filter(
    (file) => folder !== undefined && posix.dirname(file) === posix.join(folder, '.').replace(/\/$/, ''),
  );
  const tasks = (own.length > 0 ? own : all).map((file) => read(textAt(root, file) ?? ''));
  const isGenerated =
    kind === 'make' &&
    files.some((file) => /(^|\/)(CMakeLists\.txt|configure(\.ac)?|Makefile\.(am|in|PL))$/.test(file));
  if (isGenerated || tasks.some(({ names, isOpen }) => isOpen || names.includes(name))) return undefined;
  const [guess] = nearest(
    name,
    tasks.flatMap(({ names }) => names),
    1,
  );
  return `\`${command}\` cannot run: no ${noun}${own.length > 0 ? ` in ${posix.dirname(own[0] ?? '')}/` : ''}.${guess ? ` Did you mean ${guess}?` : ''}`;
}

/**
 * Returns the claims whose path does not exist. A path may be relative to the root, to its own file or to any folder,
 * and a module's path may lack its extension.
 */
async function missingPaths({ tree, record }: ContextStatus, claims: PathClaim[]): Promise<PathClaim[]> {
  const { root, files, isInGit } = tree;
  const listing = `\n/${files.join('\n/')}\n`;
  const exists = ({ path, file, folder = '.' }: PathClaim): boolean => {
    const bare = path.replace(/\/$/, '');
    return (
      [posix.join(folder, path), posix.join(posix.dirname(file), path)].some((each) =>
        statOf(join(root, each), false),
      ) || ['\n', '/', '.'].some((next) => listing.includes(`/${bare}${next}`))
    );
  };
  const absent = claims.filter(
    (claim) =>
      !/(^|\/)\.(git\/|env)/.test(claim.path) &&
      !CONTEXT_FILES.some(({ path }) => path.startsWith(claim.path)) &&
      !exists(claim),
  );
  const paths = [...new Set(absent.map(({ path }) => path))];
  if (paths.length === 0) return [];
  const [ignored, past] = isInGit
    ? await Promise.all([
        runGit(root, ['-c', 'core.fsmonitor=false', 'check-ignore', '--no-index', '-z', '--stdin'], {
          input: paths.flatMap((path) => [`${path}\0`, `${path.replace(/\/?$/, '/')}\0`]).join(''),
        }),
        gitAnswer(root, [
          'log',
          '-1000',
          '-z',
          '--format=',
          '--name-only',
          '--relative',
          '--no-renames',
          '--',
          ...paths,
        ]),
      ])
    : [];
  const ignoredPaths = ignored?.stdout.toString().split('\0') ?? [];
  const formerPaths = [...(past?.split('\0') ?? []), ...Object.keys(record.inputs?.files ?? {})];
  const entries = new Set(files);
  /**
   * Returns whether the path can be read as a member of a package, as the module of an import, or as a file in a
   * submodule.
   */
  const isExplained = (path: string): boolean =>
    (/\.[A-Z]\w*$|\.[cm]?js$/.test(path) &&
      ['/', '.'].some((next) => listing.includes(`/${path.replace(/\.\w+$/, '')}${next}`))) ||
    path.split('/').some((_, at, parts) => entries.has(parts.slice(0, at).join('/')));
  return absent.filter(({ path, isCertain, needsHistory }) => {
    const bare = path.replace(/\/$/, '');
    const [first = ''] = path.split('/');
    const wasThere = formerPaths.some((file) => file === bare || file.startsWith(`${bare}/`));
    const isPlainlyPath =
      bare.includes('/') &&
      (statOf(join(root, first))?.isDirectory() || (FILE_TYPE.test(path) && USUAL_FOLDER.test(first)));
    return (
      !ignoredPaths.includes(`${bare}/`) &&
      !ignoredPaths.includes(bare) &&
      (wasThere
        ? isCertain || /[./]|file$/.test(path)
        : (isCertain || isPlainlyPath) && !needsHistory && !OUTPUT.test(path) && !isExplained(path))
    );
  });
}

function hiddenByPointer({ tree, files }: ContextStatus): Finding[] {
  const isPointerOurs = files.some(({ path, state }) => path === POINTER && state === 'generated');
  const hidden = isPointerOurs ? orUndefined(() => hiddenInstructions(tree)) : undefined;
  const message = `it hides ${hidden} from opencode. \`tend context bootstrap\` lists that file in opencode's settings.`;
  return hidden ? [fileFinding('warning', 'hidden-instructions', POINTER, message)] : [];
}

/** Returns findings for the claims that are no longer true, and for other problems with the context files. */
export async function checkContext(status: ContextStatus): Promise<Finding[]> {
  const { tree, files, verdict, changes } = status;
  // After a `cd` to a folder outside this project, the commands belong to another project.
  const isHere = ({ folder = '.' }: Claim): boolean =>
    !posix.normalize(folder).startsWith('..') && statOf(join(tree.root, folder)) !== undefined;
  const claims = files.flatMap(({ path: file, text = '', isScaffold, state }) =>
    (isScaffold ? [] : claimsIn(text).filter(isHere)).map((claim) =>
      // A generated file quotes commands that run in an image, or after a build.
      state === 'generated' ? { ...claim, file, needsHistory: true } : { ...claim, file },
    ),
  );
  const error = ({ file, line, column }: Claim & { file: string }, rule: string, message: string): Finding => ({
    severity: 'error',
    rule,
    file,
    line,
    column,
    message: files.some(({ path, state }) => path === file && state === 'generated')
      ? `${message} \`tend context refresh\` rewrites this file.`
      : message,
  });
  const paths = await missingPaths(
    status,
    claims.filter((claim) => claim.kind === 'path'),
  );
  const tasks = claims.flatMap((claim) => {
    const problem = claim.kind !== 'path' && taskProblem(tree, claim);
    return problem ? error(claim, claim.kind === 'script' ? 'missing-script' : 'missing-target', problem) : [];
  });
  const remarks = (verdict === 'missing' ? [] : files.flatMap(remarksOn)).map(
    ({ rule, file, line = 1, text }): Finding => ({
      severity: NOTE_RULES.includes(rule) ? 'note' : 'warning',
      rule,
      file,
      line,
      column: 1,
      message: `it ${text}.`,
    }),
  );
  const significant = changes.find(({ isHarmless }) => !isHarmless);
  const stale: Finding[] = significant
    ? [
        fileFinding(
          'warning',
          'stale-context',
          META,
          `${significant.text}. Run \`tend context refresh\` to update the context.`,
        ),
      ]
    : [];
  return sortFindings([
    ...paths.map((claim) => error(claim, 'missing-path', `there is no ${claim.path}.`)),
    ...tasks,
    ...remarks,
    ...stale,
    ...hiddenByPointer(status),
  ]);
}
