import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse as parseToml } from 'smol-toml';
import { isObject, keysOfAll, type MaybeJson, ownAt } from '../../../base/json.ts';
import { shellQuote } from '../../../base/text.ts';
import { code, folderOf, type ProjectFiles, textOf, textsOf } from '../project-files.ts';
import { type CommandKind, type Project, type ProjectWithNeeds, when, withUses } from './project.ts';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'Pipfile', 'requirements.txt'];
const MANAGERS: Record<string, [manager: string, install: string]> = {
  'uv.lock': ['uv', 'uv sync'],
  'poetry.lock': ['poetry', 'poetry install'],
  'pdm.lock': ['pdm', 'pdm install'],
  Pipfile: ['pipenv', 'pipenv install --dev'],
};
/** A tool counts only if the project has settings for it. A plain dependency may be there for another reason. */
const CHECKERS: { tool: string; kind: CommandKind; command: string; files: string[] }[] = [
  { tool: 'ruff', kind: 'lint', command: 'ruff check .', files: ['ruff.toml', '.ruff.toml'] },
  { tool: 'flake8', kind: 'lint', command: 'flake8', files: ['.flake8'] },
  { tool: 'black', kind: 'format', command: 'black .', files: [] },
  { tool: 'pyright', kind: 'typecheck', command: 'pyright', files: ['pyrightconfig.json'] },
];

const namesIn = (requirements: string[]): string[] =>
  requirements.flatMap((line) => /^\s*([A-Za-z][\w.-]*)(?![\w.-]*[+:])/.exec(line)?.[1]?.toLowerCase() ?? []);
const valuesOf = (value: MaybeJson): MaybeJson[] => (isObject(value) ? Object.values(value) : []);

function testCommand(survey: ProjectFiles, folder: string, usesPytest: boolean): string | undefined {
  const tests = survey.below(folder).filter((file) => /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/.test(file));
  const texts = tests.slice(0, 20).map((file) => survey.text(posix.join(folder, file)));
  if (usesPytest || texts.some((text) => /^(import|from) pytest\b/m.test(text))) return 'python -m pytest';
  const suite = tests.find((_file, nth) => /^(import|from) unittest\b/m.test(texts[nth] ?? ''));
  return suite && `python -m unittest discover${suite.includes('/') ? ` -s ${shellQuote(folderOf(suite))}` : ''}`;
}

function projectIn(survey: ProjectFiles, folder: string, folders: string[]): ProjectWithNeeds {
  const manifest = survey.nearest(folder, MANIFESTS) ?? '';
  const data = manifest.endsWith('.toml') ? survey.parsed(manifest, parseToml) : undefined;
  const project = ownAt(data, 'project');
  const poetry = ownAt(data, 'tool', 'poetry');
  const linesOf = (name: string): string[] =>
    survey.has(folder, name) ? survey.text(posix.join(folder, name)).split('\n') : [];
  const computed = valuesOf(ownAt(data, 'tool', 'hatch', 'metadata', 'hooks')).flatMap((hook) =>
    textsOf(ownAt(hook, 'dependencies')),
  );
  const dependencies = [
    ...namesIn(computed),
    ...namesIn([...textsOf(ownAt(project, 'dependencies')), ...linesOf('requirements.txt')]),
    ...keysOfAll(ownAt(poetry, 'dependencies')).filter((name) => name !== 'python'),
  ];
  const extras = [
    ...valuesOf(ownAt(project, 'optional-dependencies')),
    ...valuesOf(ownAt(data, 'dependency-groups')),
  ].flatMap(textsOf);
  const known = new Set([
    ...dependencies,
    ...namesIn([...extras, ...linesOf('requirements-dev.txt')]),
    ...valuesOf(ownAt(poetry, 'group')).flatMap((group) => keysOfAll(ownAt(group, 'dependencies'))),
    ...keysOfAll(ownAt(data, 'tool')),
  ]);
  const lock = posix.basename(survey.nearest(folder, Object.keys(MANAGERS)) ?? (poetry ? 'poetry.lock' : ''));
  const isPackage = project !== undefined || survey.has(folder, 'setup.py');
  const forTests = (table: MaybeJson): string | undefined =>
    keysOfAll(table).find((name) => /^(dev|tests?|testing)$/.test(name));
  const extra = forTests(ownAt(project, 'optional-dependencies'));
  const group = !extra && forTests(ownAt(data, 'dependency-groups'));
  const requirements = ['requirements.txt', 'requirements-dev.txt']
    .filter((name) => survey.has(folder, name))
    .map((name) => `-r ${name}`);
  const editable = extra ? `-e '.[${extra}]'` : '-e .';
  const targets = [...requirements, ...(isPackage ? [editable] : []), ...(group ? [`--group ${group}`] : [])];
  const [manager, install] = MANAGERS[lock] ?? [
    'pip',
    targets.length > 0 ? `python -m pip install ${targets.join(' ')}` : '',
  ];
  const run = (command: string): string => (manager === 'pip' ? command : `${manager} run ${command}`);
  const test = testCommand(survey, folder, known.has('pytest') || survey.has(folder, 'pytest.ini'));
  const checks = CHECKERS.filter(
    ({ tool, files }) => ownAt(data, 'tool', tool) || files.some((file) => survey.has(folder, file)),
  );
  const scripts = ownAt(project, 'scripts') ?? ownAt(poetry, 'scripts');
  const version = textOf(ownAt(project, 'requires-python') ?? ownAt(poetry, 'dependencies', 'python'));
  const isMember = picomatch(textsOf(ownAt(data, 'tool', 'uv', 'workspace', 'members')).filter(Boolean));
  const formatsWithRuff = /ruff[- ]format|\[tool\.ruff\.format/.test(
    survey.text(manifest) + survey.text('.pre-commit-config.yaml'),
  );
  return {
    manifest,
    language: 'python',
    name: textOf(ownAt(project ?? poetry, 'name')),
    description: textOf(ownAt(project ?? poetry, 'description')),
    runtime: version && `Python ${version}`,
    guesses: [
      ...when(install, ['install', extra && manager === 'uv' ? `${install} --extra ${extra}` : install]),
      ...when(test, ['test', run(test ?? '')]),
      ...checks.map(({ kind, command }): [CommandKind, string] => [kind, run(command)]),
      ...when(formatsWithRuff, ['format', run('ruff format .')]),
    ],
    entries: keysOfAll(scripts).map(
      (name) => `The command ${code(name)} starts at ${code(textOf(ownAt(scripts, name)) ?? '')}`,
    ),
    members: folders.filter((other) => other !== folder && isMember(posix.relative(folder, other))),
    needs: dependencies,
  };
}

export function pythonProjects(survey: ProjectFiles): Project[] {
  const manifests = survey
    .matching(/(^|\/)(pyproject\.toml|setup\.py|Pipfile|requirements\.txt)$/)
    .filter((file) => !/(^|\/)docs?\//.test(file));
  const folders = [...new Set(manifests.map(folderOf))];
  return withUses(folders.map((folder) => projectIn(survey, folder, folders)));
}
