import { posix } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { type MaybeJson, ownAt } from '../../../base/json.ts';
import { shellQuote } from '../../../base/text.ts';
import { folderOf, type ProjectFiles, textOf, textsOf } from '../project-files.ts';
import { type Project, when } from './project.ts';

const xml = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  processEntities: false,
});
const parseXml = (text: string): unknown => xml.parse(text, true);
/** Returns all elements at a path. At every level, an element may occur once or many times. */
const all = (value: MaybeJson, ...path: string[]): MaybeJson[] =>
  path.reduce<MaybeJson[]>((found, key) => found.flatMap((each) => ownAt(each, key) ?? []), [value]);

export function mavenProjects(survey: ProjectFiles): Project[] {
  const poms = survey.matching(/(^|\/)pom\.xml$/).flatMap((manifest) => {
    const pom = ownAt(survey.parsed(manifest, parseXml), 'project');
    return pom ? { manifest, folder: folderOf(manifest), pom, name: textOf(ownAt(pom, 'artifactId')) } : [];
  });
  return poms.map(({ manifest, folder, pom, name }) => {
    const maven = survey.has(folder, 'mvnw') ? './mvnw' : 'mvn';
    const version = ['maven.compiler.release', 'java.version', 'maven.compiler.source']
      .map((key) => textOf(ownAt(pom, 'properties', key)))
      .find((text) => /^\d/.test(text ?? ''));
    const dependencies = all(pom, 'dependencies', 'dependency')
      .filter((dependency) => ownAt(dependency, 'scope') !== 'test')
      .flatMap((dependency) => textsOf(ownAt(dependency, 'artifactId')));
    return {
      manifest,
      language: 'jvm',
      name,
      description: textOf(ownAt(pom, 'description')),
      runtime: version && `Java ${version}`,
      guesses: [
        ['build', `${maven} package -DskipTests`],
        ['test', `${maven} test`],
        ...when(survey.text(manifest).includes('spotless-maven-plugin'), ['format', `${maven} spotless:apply`]),
      ],
      members: [...all(pom, 'modules', 'module'), ...all(pom, 'subprojects', 'subproject')]
        .flatMap(textsOf)
        .map((path) => posix.join(folder, path)),
      uses: poms.filter((other) => dependencies.includes(other.name ?? '')).map((other) => other.folder),
    };
  });
}

/** Another project is named by its path, or by an accessor such as `projects.coreApi` for `:core-api`. */
const GRADLE_DEPENDENCY =
  /^\s*(?:api|implementation|compileOnly)[( ]+(?:project\(["'](:[\w:.-]+)["']|projects\.([\w.]+))/gm;

/** Reads the Gradle projects. A build script is a program, so only its simplest statements are understood. */
export function gradleProjects(survey: ProjectFiles): Project[] {
  const folders = new Set(survey.matching(/(^|\/)(build|settings)\.gradle(\.kts)?$/).map(folderOf));
  return [...folders].map((folder) => {
    const named = (kind: string): string[] => [`${kind}.gradle.kts`, `${kind}.gradle`];
    const manifest = survey.nearest(folder, [...named('build'), ...named('settings')]) ?? '';
    const settingsFile = survey.nearest(folder, named('settings'));
    const top = folderOf(settingsFile ?? manifest);
    const script = survey.text(manifest);
    const settings = settingsFile && top === folder ? survey.text(settingsFile) : '';
    const pathOf = (name = ''): string => posix.join(top, name.replaceAll(':', '/'));
    const included = [...settings.matchAll(/^[ \t]*include\b(\s*\([^)]*\)|(?:.*,\n)*.*)/gm)].flatMap(
      ([, list = '']) => [...list.matchAll(/["']([\w:.-]+)["']/g)],
    );
    const gradle = survey.has(folder, 'gradlew') ? './gradlew' : 'gradle';
    const version = /(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)\)/.exec(script)?.[1];
    return {
      manifest,
      language: 'jvm',
      name: /rootProject\.name\s*=\s*["']([^"']+)/.exec(settings)?.[1],
      runtime: version && `Java ${version}`,
      guesses:
        top === folder
          ? [
              ['build', `${gradle} assemble`],
              ['test', `${gradle} test`],
            ]
          : [],
      // The settings may put a project in another folder than its name says.
      members: included.map(([, name]) => pathOf(name)).filter((member) => folders.has(member)),
      uses: [...script.matchAll(GRADLE_DEPENDENCY)].map(([, name, accessor = '']) =>
        pathOf(name ?? accessor.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`).replaceAll('.', ':')),
      ),
    };
  });
}

export function dotnetProjects(survey: ProjectFiles): Project[] {
  const folderNamed = (manifest: string, path: string): string =>
    folderOf(posix.join(folderOf(manifest), path.replaceAll('\\', '/')));
  const commandsFor = (manifest: string, hasTests: boolean): Project['guesses'] => {
    const file = shellQuote(posix.basename(manifest));
    return [['build', `dotnet build ${file}`], ...when(hasTests, ['test', `dotnet test ${file}`])];
  };
  const projects = survey.matching(/\.[cf]sproj$/).flatMap((manifest): Project[] => {
    const data = ownAt(survey.parsed(manifest, parseXml), 'Project');
    if (!data) return [];
    const values = (...path: string[]): string[] => all(data, ...path).flatMap(textsOf);
    const dependencies = values('ItemGroup', 'PackageReference', 'Include');
    const frameworks = [...values('PropertyGroup', 'TargetFramework'), ...values('PropertyGroup', 'TargetFrameworks')];
    const isProgram =
      values('PropertyGroup', 'OutputType').includes('Exe') || values('Sdk').includes('Microsoft.NET.Sdk.Web');
    const name = posix.parse(manifest).name;
    return [
      {
        manifest,
        language: 'dotnet',
        name,
        description: values('PropertyGroup', 'Description')[0],
        runtime: frameworks[0],
        guesses: commandsFor(
          manifest,
          dependencies.some((each) => /Test\.Sdk|^(xunit|nunit|mstest)/i.test(each)),
        ),
        entries: isProgram ? [`${name} is a program`] : [],
        uses: values('ItemGroup', 'ProjectReference', 'Include').map((path) => folderNamed(manifest, path)),
      },
    ];
  });
  const solutions = survey.matching(/\.slnx?$/).map((manifest): Project => {
    const members = [...survey.text(manifest).matchAll(/"([^"\n]+\.[cf]sproj)"/g)].map(([, path = '']) =>
      folderNamed(manifest, path),
    );
    const hasTests = projects.some(
      (project) => members.includes(folderOf(project.manifest)) && project.guesses?.some(([kind]) => kind === 'test'),
    );
    return { manifest, language: 'dotnet', guesses: commandsFor(manifest, hasTests), members };
  });
  return [...solutions, ...projects];
}
