const SAMPLE_NAMES = [
  /([\w.]+[-_])*(examples?|samples?|fixtures?)/,
  /templates?(-[\w-]+)?|playgrounds?|demos?|__fixtures__/,
  /test[-_]?(data|files|resources|projects)/,
];
const SAMPLE_FOLDER = `(^|/)(${SAMPLE_NAMES.map(({ source }) => source).join('|')})/`;
const JVM_SOURCES = /(^|\/)src\/\w+\/(java|kotlin|scala|groovy)\/.*/;
const JVM_TEST_DATA = /(^|\/)src\/(it|test\/(resources|projects))[\w-]*\//;

/**
 * This matches files in samples and fixtures, whose manifests say nothing about the project itself. In JVM sources, a
 * folder such as `com/example/` is only part of a package's name.
 */
export const SAMPLES = new RegExp(`${SAMPLE_FOLDER}(?<!${JVM_SOURCES.source})|${JVM_TEST_DATA.source}`, 'i');

/** This matches copies of other people's code. */
export const VENDORED = /(^|\/)(node_modules|vendor|vendored|third[-_]party)\//;

/** A manifest in one of these folders belongs to a test or a benchmark. */
export const IN_TESTS = /(^|\/)(([\w.]+[-_])*(tests?|e2e)|__tests__|spec|bench(es|marks?)?|fuzz)\//;
