import type { PathForm, Statement } from './claim.ts';

const SEGMENT = String.raw`[\p{L}\p{N}_.][\p{L}\p{N}_.@+-]*`;
/** A path may end in a line number, an anchor or a member's name. */
const LOCATION = String.raw`:\d+(?:[-:]\d+)?|#.*|::?[A-Za-z_][\w:.]*(?:\(\))?`;
const PATH = new RegExp(`^((?:${SEGMENT}/)*${SEGMENT}/?)(?:${LOCATION})?$`, 'u');
const NAME_WITH_SPACES = String.raw`${SEGMENT}(?: [\p{L}\p{N}_][\p{L}\p{N}_.@+-]*)*`;
const PATH_WITH_SPACES = new RegExp(`^(?:${NAME_WITH_SPACES}/)*${NAME_WITH_SPACES}/?$`, 'u');
/** This matches the folders in front of a glob or a placeholder, as in `src/cops/<name>.rb`. */
const FIXED_START = new RegExp(String.raw`^((?:${SEGMENT}/){2,})[^\s/]*([*<{]|\.\.\.)\S*$`, 'u');
const PLACEHOLDERS = [
  /(^|[/_-])(path[/_-]to|foo|bar|baz|qux|xxx?|xyz|abc|example|something|whatever)([/._-]|$)/i,
  /(^|[/_-])(my|your|some|My|Your|Some)[-_A-Z]|(^|\/)(my|your)\w+/,
  /(^|[/_-])(name|file|filename|path|dir|package|pkg-name|specific|feature|module)(\.[\w.]+)?\/?$/,
  /(^|[/_-])(NAME|FILE|N+|X+|YYYY)\b|Foo|Xxx|[a-z]Name\b|\.\.\.|\.\.(?!\/)/,
];
const FILE_TYPES = [
  '[cm]?[jt]sx?|vue|svelte|s?css|html',
  'pyi?|go|rs|java|kts?|scala|groovy|gradle|cs|rbi?|rake|gemspec|php|swift|exs?|[ch](pp)?|cc',
  'sh|ps1|sql|tf|proto|graphql|cmake|mk',
  'md[cx]?|rst|adoc|txt|jsonc?|ya?ml|toml|ini|cfg|xml|properties|lock|mod|hcl',
];
export const FILE_TYPE = new RegExp(String.raw`[^/]\.(${FILE_TYPES.join('|')})$`);
export const SOURCE_FILE =
  /\.([cm]?[jt]sx?|vue|pyi?|go|rs|java|kts?|scala|cs|rbi?|rake|php|swift|exs?|[ch](pp)?|cc|sh|tf|proto)$/;

export const isPlaceholder = (word: string): boolean => PLACEHOLDERS.some((pattern) => pattern.test(word));

/** Returns the path in a word, without a line number or a member's name, if the word can be one. */
export function pathIn(word: string): string | undefined {
  const path = PATH.exec(word)?.[1] ?? FIXED_START.exec(word)?.[1];
  return path && /[^./]/.test(path) && !isPlaceholder(path) ? path : undefined;
}

/** This is for a text that may be one path although it has spaces, such as a link's target. */
export const wholePathStatements: typeof pathStatements = (text, form, evidence) => {
  if (!text.includes(' ')) return pathStatements(text, form, evidence);
  const isPath = PATH_WITH_SPACES.test(text) && !isPlaceholder(text.replaceAll(' ', '-'));
  return isPath ? [{ kind: 'path', path: text, form, ...evidence }] : [];
};

export function pathStatements(
  word: string,
  form: PathForm,
  evidence: { isCertain?: boolean; needsHistory?: boolean } = {},
): Statement[] {
  const path = pathIn(word);
  return path ? [{ kind: 'path', path, form, ...evidence }] : [];
}
