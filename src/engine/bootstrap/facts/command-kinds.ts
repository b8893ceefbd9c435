import { posix } from 'node:path';
import { operands, type SimpleCommand } from '../shell.ts';
import type { CommandKind, Language } from './project.ts';

/** For each kind, the names of tasks are listed with the most usual first. */
const TASK_NAMES: [CommandKind, string][] = [
  ['install', 'install-deps install'],
  ['build', 'build compile assemble all'],
  ['test', 'test tests spec test-unit unit-test unit-tests unittest unit test-ci test-run test-all'],
  ['lint', 'lint lint-all lint-check rubocop clippy eslint style test-style vet'],
  ['typecheck', 'typecheck type-check check-types typecheck-all mypy pyright'],
  // Beside `format:fix`, a plain `format` usually only checks.
  ['format', 'format-fix format-write format fmt format-all prettify spotlessapply spotless-apply'],
  ['check', 'check verify'],
  ['generate', 'generate codegen gen'],
];
const SUITE = /^((tests?-)?(integration|e2e|acceptance|system|smoke|browser|race|conformance)(-tests?)?)$/;
/** A task that the maintainers named comes before a tool's own command, and that before a script. */
const TOOL_RANK = 9;
const SCRIPT_RANK = 10;

/** Each pattern is matched against a program and its operands. Any further operand would select a part of the project. */
const TOOLS: [Language | undefined, CommandKind, RegExp][] = [
  ['node', 'install', /^(npm|pnpm|yarn|bun) (install|i|ci)$/],
  ['python', 'install', /^(uv sync|(poetry|pdm|pipenv) install)$/],
  ['python', 'test', /^pytest$/],
  ['python', 'lint', /^(ruff check|flake8)$/],
  ['python', 'typecheck', /^(mypy|(based)?pyright|ty check)$/],
  ['python', 'format', /^(ruff format|black)$/],
  ['go', 'build', /^go build$/],
  ['go', 'test', /^go test$/],
  ['go', 'lint', /^(golangci-lint run|go vet)$/],
  ['go', 'format', /^(go fmt|gofmt|gofumpt)$/],
  ['rust', 'build', /^cargo build$/],
  ['rust', 'test', /^cargo (test|nextest run)$/],
  ['rust', 'lint', /^cargo clippy$/],
  ['rust', 'format', /^cargo (\+nightly )?fmt$/],
  ['jvm', 'build', /^mvnw? (clean )?(package|install|compile)$/],
  ['jvm', 'test', /^mvnw? (clean )?(test|verify)$/],
  ['ruby', 'install', /^bundle install$/],
  ['ruby', 'test', /^rspec$/],
  ['ruby', 'lint', /^(rubocop|standardrb)$/],
  ['ruby', 'typecheck', /^(srb tc|steep check)$/],
  ['terraform', 'lint', /^((terraform|tofu) validate|tflint)$/],
  ['terraform', 'format', /^(terraform|tofu) fmt$/],
  [undefined, 'check', /^(pre-commit|prek) run$/],
];
const RUNNER =
  /^(?:(?:npm|pnpm|yarn|bun)(?: run)?|make|just|task|rake|poe|mise run|deno task|composer(?: run)?|gradlew?|mvnw?) (\S+)$/;
const RUNNER_LANGUAGES: [RegExp, Language][] = [
  [/^(npm|pnpm|yarn|bun) /, 'node'],
  [/^(gradle|mvn)/, 'jvm'],
];
/** These options select a part of the project, or keep the command from finishing by itself. */
const NARROWING =
  /^(-[pkFtCfhnV]$|-pl$|-P|-run|-D(it\.)?test=|--(package|filter|only|tests?|bin|lib|doc|watch|help|list|version|update|inline-snapshot|workspace=|dry-run|release|target|python|auto-gen|record))/;
/** With such a variable, tests accept whatever they get. */
const REWRITES_EXPECTATIONS = /^(?=\w+=).*(overwrite|update|record|bless)/i;
const WHOLE_PROJECT = /^(\.(\/(\.\.\.)?)?|(src|tests?|scripts)\/)$/;
const DESCRIBED: [CommandKind, RegExp][] = [
  ['build', /^builds?\b(?!.*\b(docs?|documentation|image|site)\b)/i],
  ['test', /^runs? (all |the )*(unit )?(tests|specs)\W*$/i],
  ['format', /^format(s|ting)?\b/i],
];

export interface Classified {
  kind: CommandKind;
  /** A lower rank is a more usual way to do this kind of work. */
  rank: number;
  /** The command belongs to this language's toolchain. A task runner's belongs to none. */
  language?: Language;
}

export function classifyTask(name: string): Classified | undefined {
  const plain = name.toLowerCase().replace(/[:_]/g, '-');
  for (const [kind, names] of TASK_NAMES) {
    const rank = names.split(' ').indexOf(plain);
    if (rank >= 0) return { kind, rank };
  }
  return SUITE.test(plain) ? { kind: 'suite', rank: 0 } : undefined;
}

function classifyPlain(call: string, isScript: boolean, description: string): Classified | undefined {
  const tool = TOOLS.find(([, , pattern]) => pattern.test(call));
  if (tool) return { language: tool[0], kind: tool[1], rank: TOOL_RANK };
  // The name of a script in the repository, or else its one subcommand, says what it does.
  const task = isScript ? /^(?:\S+ )?([\w-]+?)(?:\.\w+)?$/.exec(call)?.[1] : RUNNER.exec(call)?.[1];
  if (!task) return undefined;
  const language = RUNNER_LANGUAGES.find(([pattern]) => pattern.test(call))?.[1];
  const described = DESCRIBED.find(([, pattern]) => pattern.test(description))?.[0];
  const classified = classifyTask(task.replace(/^run[-_]/, '')) ?? (described && { kind: described, rank: 20 });
  return classified && { ...classified, language, rank: classified.rank + (isScript ? SCRIPT_RANK : 0) };
}

/** Returns what kind of work a command does, if it does that for the whole project. */
export function classify({ program, words, wrapper }: SimpleCommand, description = ''): Classified | undefined {
  if ([...wrapper, ...words].some((word) => NARROWING.test(word) || /[<>{}$[*]/.test(word))) return undefined;
  if (wrapper.some((word) => REWRITES_EXPECTATIONS.test(word))) return undefined;
  const name = posix.basename(program);
  const given = operands(words).filter((word) => !WHOLE_PROJECT.test(word));
  // Without a pattern, Go works on the root's package alone.
  if (name === 'go' && !words.includes('./...')) return undefined;
  const isScript = program.includes('/') && !/^(gradlew|mvnw)$/.test(name);
  const classified = classifyPlain([name, ...given].join(' '), isScript, description);
  if (!classified || (classified.kind === 'format' && words.some((word) => /^--?(check|diff|d)$/.test(word))))
    return undefined;
  const variables = wrapper.filter((word) => word.includes('=')).length;
  return { ...classified, rank: classified.rank + variables * 10 + (words.includes('--fix') ? 5 : 0) };
}
