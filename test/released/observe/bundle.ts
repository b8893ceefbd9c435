// No scenario reaches every finding rule, environment variable and enum value, so these are looked for in the built
// code. That is weaker than observing them: it notices a name that is gone, but not one that is still mentioned and no
// longer used, and a common word such as `failed` is always found.
import { readdirSync, readFileSync } from 'node:fs';

const ROOT = new URL('../../../', import.meta.url);

/** The program puts each of these names together from a prefix and a word. */
const BUILT_FROM_PARTS = {
  WEBEX_API_BASE: ['WEBEX_', 'API_BASE'],
  'unknown-branch': ['unknown-', 'branch'],
};

function textUnder(folder, pattern) {
  const base = new URL(folder, ROOT);
  return readdirSync(base, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => readFileSync(new URL(name, base), 'utf8'))
    .join('\n');
}

const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first);

export function readBundle() {
  const code = textUnder('dist/', /\.js$/);
  const strings = new Set(captured(code, /["'`]([\w-]+)(?=["'`])/g));
  const properties = new Set(captured(code, /[.{,]([A-Z][A-Z_]+)\b/g));
  const isBuiltFromParts = (name) => {
    const [prefix, word] = BUILT_FROM_PARTS[name] ?? [];
    return code.includes(`\`${prefix}\${`) && strings.has(word);
  };
  return { has: (name) => strings.has(name) || properties.has(name) || isBuiltFromParts(name) };
}

/** Returns the hyphenated names in the manual's tables of rules, so that a release pins the new ones. */
export function documentedRules() {
  const tables = textUnder('docs/', /\.md$/).match(/^(\|.*)?\| Rules? \|.*\n(\|.*\n)+/gm) ?? [];
  return captured(tables.join(''), /`([a-z]+(?:-[a-z\d]+)+)`/g);
}

/** Returns the variables that the source reads by name, so that a release pins the new ones. */
export const variablesInSource = () => captured(textUnder('src/', /\.tsx?$/), /process\.env\.([A-Z_]+)/g);
