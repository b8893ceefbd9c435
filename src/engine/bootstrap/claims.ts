import { splitFrontMatter } from '../../base/front-matter.ts';
import { parseBlocks } from '../../base/markdown.ts';

/** A claim is a path or a command that a context file says exists. */
export type Claim = { line: number; column: number; folder: string | undefined } & (
  | { kind: 'path'; path: string; isCertain: boolean; needsHistory?: boolean }
  | { kind: 'script' | 'make' | 'just'; name: string; command: string }
);

/** A sentence with one of these phrases is about something that is gone, planned or only possible. */
const HEDGES = {
  gone: /no longer|removed|deleted|dropped|renamed|replaced|formerly|used to/,
  negated:
    /there is no|there are no|(is|are|has|have) no|(does|do)(n't| not) (exist|have|run|use)|never (run|use)|instead of/,
  example: /e\.g\.|for example|such as/,
  produced: /creates?|created|writes|written to|generate[sd]?/,
  possible: /will|would|planned|todo|if (it|there|present)|optional|branch(es)?/,
};
const ANY_HEDGE = Object.values(HEDGES)
  .map(({ source }) => source)
  .join('|');
const HEDGED = new RegExp(String.raw`\b(${ANY_HEDGE})\b|\be\.g\.`, 'i');
/** "Run this to generate that" still claims that "this" exists, so the purpose is not treated as a hedge. */
const PURPOSE = /\bto (re)?(create|generate)\b.*/i;
/** This matches the description that may follow a command on its line, or the rest of a sentence. */
const DESCRIPTION = /(\S {2,}|\s[—–-]\s|\s\().*/;
const SHELLS = /^(|sh|bash|zsh|shell|console|terminal|shell-session)$/i;
const SPAN_OR_LINK = /(`+)(.+?)\1(?!`)|\]\(<?([^)\s>]+)>?\)/g;
const SEGMENT = String.raw`[\p{L}\p{N}_.][\p{L}\p{N}_.@+-]*`;
/** A path may end in a line number, an anchor or a member's name. */
const LOCATION = String.raw`:\d+(?:[-:]\d+)?|#.*|::\w+`;
const PATH = new RegExp(String.raw`^(?:\./)?((?:${SEGMENT}/)*${SEGMENT}/?)(?:${LOCATION})?$`, 'u');
const PLACEHOLDER =
  /(^|\/)(path\/to|foo|bar|baz|my[-_A-Z]\w*|your[-_]\w+|example|name|xxx?)([/.]|$)|\.\.|(^|[/_-])(NAME|FILE|N+|X+|YYYY)\b/;
const NAME = /^[\w][\w:.@/+-]*$/;
/** Only these words count as scripts after `pnpm` or `yarn`. Any other may be a program or a built-in command. */
const USUAL_SCRIPT = /:|^(build|test|lint|dev|start|typecheck|format)$/;

type Found = Pick<Claim, 'folder'> &
  (
    | Omit<Extract<Claim, { kind: 'path' }>, 'line' | 'column' | 'folder'>
    | Omit<Exclude<Claim, { kind: 'path' }>, 'line' | 'column' | 'folder'>
  );

function pathClaim(word: string | undefined, folder: string | undefined, isCertain: boolean): Found[] {
  const path = PATH.exec(word ?? '')?.[1];
  return path && /[^.]/.test(path) && !PLACEHOLDER.test(path) ? [{ kind: 'path', path, isCertain, folder }] : [];
}

function commandClaims([program = '', ...rest]: string[], folder: string | undefined): Found[] {
  const named = (kind: 'script' | 'make' | 'just', names: (string | undefined)[], lead: string): Found[] =>
    names.flatMap((name) =>
      name && NAME.test(name) && !PLACEHOLDER.test(name) && !/^[A-Z_]+$|^(script|target)$/.test(name)
        ? { kind, name, command: `${lead} ${name}`, folder }
        : [],
    );
  const [first = '', second] = rest;
  // An option can name another folder, file or workspace.
  const ownWords = rest.slice(0, rest.includes('--') ? rest.indexOf('--') : undefined);
  const hasOptions = ownWords.some((word) => word.startsWith('-') && !/^(-s|--silent|-j\d*)$/.test(word));
  if (/^(npm|pnpm|yarn|bun)$/.test(program) && !hasOptions) {
    const isImplied = program === 'npm' ? first === 'test' : program !== 'bun' && USUAL_SCRIPT.test(first);
    if (/^run(-script)?$/.test(first))
      return program === 'npm' || USUAL_SCRIPT.test(second ?? '') ? named('script', [second], `${program} run`) : [];
    return isImplied ? named('script', [first], program) : [];
  }
  if (program === 'make' && !hasOptions && !rest.some((word) => /^(sure|the|a|an|it|to|and|or)$/.test(word)))
    return named(
      'make',
      rest.filter((word) => !/[=./]|^(-|\d+$)/.test(word)),
      program,
    );
  if (program === 'just' && !hasOptions) return named('just', [first], program);
  if (/^(sh|bash|node|python3?|tsx|ruby)$/.test(program))
    return /\.\w+$/.test(first) ? pathClaim(first, folder, true) : [];
  return /^\.\/.*\.\w+$|^\.?\/?(scripts?|bin|tools)\//.test(program) ? pathClaim(program, folder, true) : [];
}

/** Returns the claims of a shell line and the folder in which it ends. A `cd` applies to the commands after it. */
function shellClaims(text: string, start: string | undefined): { found: Found[]; folder: string | undefined } {
  let folder = start;
  const found = text
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[\s;|&#]/g, '\0'))
    .replace(/^\s*\$ |(^|\s)#.*/g, '')
    .split(/&&|\|\||[;|]/)
    .flatMap((part) => {
      const words = part
        .trim()
        .replace(DESCRIPTION, (rest) => rest.charAt(0).trim())
        .replace(/^(\w+=\S*\s+)+|\s*\d?[<>].*/g, '')
        .split(/\s+/);
      if (words[0] !== 'cd') return commandClaims(words, folder);
      const target = words.slice(1).join(' ').replace(/['"]/g, '').replaceAll('\0', ' ');
      // The folder may come from a clone or from the line before, so it is reported only if the repository once had it.
      const entered = pathClaim(target.replace(/\/?$/, '/'), folder, false);
      folder = `${folder ?? '.'}/${target}`;
      return entered.map((claim) => ({ ...claim, needsHistory: true }));
    });
  return { found, folder };
}

/**
 * Returns the claims in a text. Only code spans, links and shell blocks count, because plain words are easily misread.
 */
export function claimsIn(text: string): Claim[] {
  const blanked = (hidden: string): string => hidden.replace(/[^\n]/g, ' ');
  const { frontMatter, body } = splitFrontMatter(text);
  const lines = (blanked(frontMatter) + body.replace(/<!--[\s\S]*?-->/g, blanked)).split('\n');
  const claims: Claim[] = [];
  const seen = new Set<number>();
  for (const { type, map, info } of parseBlocks(lines.join('\n'))) {
    const [start = 0, end = 0] = map ?? [];
    const isShell = type === 'fence' && SHELLS.test(info.trim());
    if (!isShell && type !== 'inline' && type !== 'tr_open') continue;
    let folder: string | undefined;
    let hereDocument: string | undefined;
    const hasPrompts = isShell && lines.slice(start, end).some((line) => /^\s*\$ /.test(line));
    for (let at = start; at < end; at++) {
      const line = lines[at] ?? '';
      const add = (found: Found[], column: number): void =>
        void claims.push(...found.map((claim) => ({ ...claim, line: at + 1, column })));
      if (seen.has(at) || line.length > 2000) continue;
      seen.add(at);
      if (isShell) {
        // Output, here-documents and continuation lines are not commands.
        const isCommand =
          !hereDocument && !/[^&|;\s]\s*\\$/.test(lines[at - 1] ?? '') && (!hasPrompts || /^\s*\$ /.test(line));
        hereDocument = line.trim() === hereDocument ? undefined : (hereDocument ?? /<<-?\s*['"]?(\w+)/.exec(line)?.[1]);
        if (!isCommand) continue;
        const read = shellClaims(line, folder);
        folder = read.folder;
        add(read.found, line.search(/\S/) + 1);
        continue;
      }
      const prose = line.replace(SPAN_OR_LINK, (whole) => 'x'.repeat(whole.length));
      for (const { 2: span, 3: target, index } of line.matchAll(SPAN_OR_LINK)) {
        const sentence =
          (prose
            .slice(0, index)
            .split(/(?<!e\.g)[.;!?] /)
            .at(-1) ?? '') + (prose.slice(index).split(/[.;!?] /)[0] ?? '').replace(PURPOSE, '');
        if (HEDGED.test(sentence)) continue;
        const words = span?.trim();
        add(
          words?.includes(' ')
            ? shellClaims(words, undefined).found
            : pathClaim(words ?? target, undefined, target !== undefined),
          index + 1,
        );
      }
    }
  }
  return claims;
}
