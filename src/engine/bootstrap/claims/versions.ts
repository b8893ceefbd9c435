import { declaredVersions } from '../tool-versions.ts';
import type { Claim, ClaimOf, Doubt } from './claim.ts';
import type { Evidence } from './evidence.ts';
import { strengthOf } from './hedges.ts';
import type { Sentence } from './sentences.ts';

const TOOLS = String.raw`node(?:\.?js)?|pnpm|yarn|npm|bun|python|go(?:lang)?|rustc?|msrv|edition|ruby|java|jdk|kotlin|gradle|maven|terraform|cmake|c\+\+`;
const LIBRARIES =
  'typescript|react|vue|svelte|vite|vitest|jest|eslint|prettier|zod|express|webpack|turbo|esbuild|tailwindcss|astro|nuxt|playwright';
/** These words may stand between a tool and its version. */
const FILLER = String.raw`(?:[\s:*\x60(|@=]|\b(?:version|toolchain|is|of|at|least|to|currently|pinned|minimum|supported|required)\b){0,14}`;
const VERSION = new RegExp(
  String.raw`(?<![\w/.-])(${TOOLS}|${LIBRARIES})${FILLER}?(>=?|≥|[\^~])?\s?v?(\d+(?:\.\d+)*)(?:\.x)?[*\x60]*(\+|\s(?:or|and) (?:later|newer|higher|above|up))?(?![\w%-]|\.\d)`,
  'gi',
);
const EDITION = /\b(20\d\d) edition\b/gi;
const ALIASES: Record<string, string> = {
  nodejs: 'node',
  'node.js': 'node',
  golang: 'go',
  rustc: 'rust',
  msrv: 'rust',
  jdk: 'java',
};
const MINIMUM = /\b(minimum|at least|msrv|oldest|floor|require[sd]?|needs?)\b/i;
/** Only a sentence about what the project needs or uses is a claim. Others tell what some version can or cannot do. */
const NEEDS =
  /\b(requir|need|must|minimum|msrv|target|pin|uses?\b|using|built|builds|written|runs on|support|install|toolchain|version|stack|language|runtime|prerequisite|compil|framework|baseline|edition|declare|manager)/i;
const CONDITION =
  /\b(if|when|unless|until|once|since|before|after|older|earlier|below|bug|only (on|in|for)|added|introduced|available|users?|consumers?|matrix|to (run|develop|work))\b/i;
const MAX_LABEL_WORDS = 8;

export function versionClaims({ text, placeOf }: Sentence, heading: string): Claim[] {
  const isLabel = text.trim().split(/\s+/).length <= MAX_LABEL_WORDS && !/\b(on|in|for|under)\b/i.test(text);
  if (CONDITION.test(text.replace(/\([^()]*\)/g, '')) || !(isLabel || NEEDS.test(text) || NEEDS.test(heading)))
    return [];
  const editions = [...text.matchAll(EDITION)].map(
    ({ 1: version = '', index }): Claim => ({
      kind: 'version',
      tool: 'edition',
      version,
      isMinimum: false,
      ...placeOf(index),
    }),
  );
  const tools = [...text.matchAll(VERSION)].flatMap(
    ({ 0: match, 1: name = '', 2: sign, 3: version = '', 4: orLater, index }): Claim[] => {
      const after = text.slice(index + match.length);
      const tool =
        /^20\d\d$/.test(version) && /^rust/i.test(name)
          ? 'edition'
          : (ALIASES[name.toLowerCase()] ?? name.toLowerCase());
      // A command may select any version, and a list or a range names those that are tested.
      const isOneOfSeveral = /^\s*([,/–]|and|or|to|through)\s*v?\d/.test(after);
      const isSelected = text.slice(0, index).split('`').length % 2 === 0 && !text.slice(0, index).endsWith('`');
      if (isOneOfSeveral || isSelected || strengthOf(text.slice(0, index), after) === 'none') return [];
      if (!/\./.test(version) && /^(go|python|rust|ruby)$/.test(tool)) return [];
      const isMinimum = Boolean(orLater) || /[>≥]/.test(sign ?? '') || MINIMUM.test(text);
      return [
        {
          kind: 'version',
          tool,
          version: tool === 'java' ? version.replace(/^1\./, '') : version,
          isMinimum,
          ...placeOf(index),
        },
      ];
    },
  );
  return [...editions, ...tools];
}

/** Two versions agree if one starts with the other, or if they differ only after the part that people quote. */
function agree(a: string, b: string, significantParts: number): boolean {
  const others = b.split('.');
  return a
    .split('.')
    .slice(0, significantParts)
    .every((part, at) => part === (others[at] ?? part));
}

export function versionDoubt(evidence: Evidence, { tool, version, isMinimum }: ClaimOf<'version'>): Doubt | undefined {
  const all = evidence.once(`versions ${tool}`, () => declaredVersions(evidence.project, tool));
  const minimums = all.filter(({ role }) => role === 'minimum');
  // Developers may need a newer version than users do, but CI also tries versions that nobody needs.
  const relevant =
    isMinimum && minimums.length > 0 && tool !== 'java' ? all.filter(({ file }) => !/^\.\w+\//.test(file)) : all;
  const parts = /^(python|go|rust|ruby|terraform|cmake|typescript|kotlin|gradle|maven)$/.test(tool) ? 2 : 1;
  const shown = (isMinimum ? minimums[0] : undefined) ?? relevant.find(({ file }) => !/^\.\w+\//.test(file));
  if (!shown || relevant.some((each) => agree(version, each.version, parts))) return undefined;
  const isNewer = version.localeCompare(shown.version, 'en', { numeric: true }) > 0;
  // A pinned version meets any lower minimum, and any version that meets the minimum may be used where none is pinned.
  const isPinned = relevant.some(({ role, file }) => role === 'pin' && !/^\.\w+\//.test(file));
  if (shown.role === 'pin' ? isMinimum && !isNewer : !isMinimum && isNewer && !isPinned) return undefined;
  const verb = shown.role === 'minimum' ? 'asks for at least' : 'has';
  return { rule: 'wrong-version', message: `it says ${tool} ${version}, but ${shown.file} ${verb} ${shown.version}.` };
}
