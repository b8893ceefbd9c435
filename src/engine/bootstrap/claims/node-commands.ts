import { posix } from 'node:path';
import { mayBeValue, operands, optionValues, type SimpleCommand } from '../shell.ts';
import type { Located } from './claim.ts';
import { packageStatements, taskStatements } from './names.ts';

const FOLDER_OPTION = /^(-C|--dir|--prefix|--cwd)$/;
const VALUE_OPTION = /^(-C|--dir|--prefix|--cwd|-F|--filter|--workspace)$/;
const NPM_VALUE_OPTION = /^(--prefix|-w|--workspace)$/;
const SWITCH = /^(-[rsw]|--(recursive|silent|parallel|stream|workspaces|workspace-root|if-present))$/;
const BUILT_IN = new Set(
  `add approve-builds audit bin cache changeset check ci config constraints create dedupe deploy dlx doctor env exec
  explain fetch global help i import info init install licenses link list login logout ls node npm outdated pack patch
  patch-commit pkg plugin pm prune publish rebuild recursive remove rm root self-update set setup store un uninstall
  unlink up update upgrade version view why workspace workspaces x`.split(/\s+/),
);
/** Only a script has a name like these. Any other may be that of an installed program. */
const USUAL_SCRIPT = /:|^(build|test|lint|dev|start|typecheck|format)(-|$)/;

/** Returns the statements of a command of npm, pnpm, yarn or bun. */
export function nodeStatements({ program, words, folder: start }: SimpleCommand): Located[] {
  const given = operands(words, program === 'npm' ? NPM_VALUE_OPTION : VALUE_OPTION);
  const isYarnMember = program === 'yarn' && given[0] === 'workspace';
  const [first = '', second] = given.slice(isYarnMember ? 2 : 0);
  const selectors = isYarnMember
    ? given.slice(1, 2)
    : optionValues(words, program === 'npm' ? /^(-w|--workspace)$/ : /^(-F|--filter)$/);
  const members = selectors.map((name) => name.replace(/^\.\.\.\^?|\^?\.\.\.$/g, ''));
  const [option] = optionValues(words, FOLDER_OPTION);
  const isAnywhere = members.length > 0 || words.some((word) => /^(-r|-w|--recursive|--workspaces)$/.test(word));
  const folder = option ? posix.join(start ?? '.', option) : start;

  const isRun = /^run(-script)?$/.test(first);
  const isShort = program === 'npm' ? first === 'test' : program !== 'bun' && !BUILT_IN.has(first);
  const named = (isRun ? second : isShort && first) || '';
  const name = mayBeValue(words, named, SWITCH) ? '' : named;
  // An option after the script's name is passed on to the script.
  const selectsMember =
    members.length === 1 && words.findIndex((word) => word.includes(members[0] ?? '')) < words.lastIndexOf(name);
  const isScriptOnly = USUAL_SCRIPT.test(name) || (isRun && /^p?npm$/.test(program));
  const scripts = words.includes('--if-present')
    ? []
    : taskStatements('script', [name], isRun ? `${program} run` : program, {
        member: selectsMember ? members[0] : undefined,
        mayBeProgram: !isScriptOnly,
      });
  const installsAll = /^(install|i|ci)$/.test(first) && !second;
  const addsTool = /^(add|install|i)$/.test(first) && words.some((word) => /^(-D|--(save-)?dev)$/.test(word));
  const isGlobal = words.some((word) => /^(-g|--global)$/.test(word));
  const usesManager = !isGlobal && (installsAll || addsTool || scripts.length > 0);
  // `-F` and `--filter` mean something else to most of the programs that scripts run.
  const packages = selectsMember || !name ? members : members.filter((each) => each.startsWith('@'));
  return [
    ...packageStatements('node', packages).map((each) => ({ ...each, folder: start })),
    ...scripts.map((each) => ({ ...each, folder: isAnywhere && !option ? undefined : folder })),
    ...(usesManager ? [{ kind: 'manager', name: program, folder } as const] : []),
  ];
}
