import { posix } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { type MaybeJson, ownAt } from '../../../base/json.ts';
import { shellQuote } from '../../../base/text.ts';
import { folderOf, type Project, type ProjectFiles, textOf, textsOf } from './project-files.ts';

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
    const dependencies = all(pom, 'dependencies', 'dependency', 'artifactId').flatMap(textsOf);
    return {
      manifest,
      toolchain: 'JVM with Maven',
      name,
      description: textOf(ownAt(pom, 'description')),
      runtime: version && `Java ${version}`,
      commands: [
        ['build', `${maven} package -DskipTests`],
        ['test', `${maven} test`],
      ],
      dependencies,
      members: all(pom, 'modules', 'module')
        .flatMap(textsOf)
        .map((path) => posix.join(folder, path)),
      uses: poms.filter((other) => dependencies.includes(other.name ?? '')).map((other) => other.folder),
    };
  });
}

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
    const included = [...settings.matchAll(/^[ \t]*include\b(.*)/gm)].flatMap(([, list = '']) => [
      ...list.matchAll(/["']([\w:.-]+)["']/g),
    ]);
    const gradle = survey.has(folder, 'gradlew') ? './gradlew' : 'gradle';
    const version = /(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)\)/.exec(script)?.[1];
    return {
      manifest,
      toolchain: 'JVM with Gradle',
      name: /rootProject\.name\s*=\s*["']([^"']+)/.exec(settings)?.[1],
      runtime: version && `Java ${version}`,
      commands:
        top === folder
          ? [
              ['build', `${gradle} build`],
              ['test', `${gradle} test`],
            ]
          : [],
      dependencies: [...script.matchAll(/^[ \t]*(?:implementation|api)[( ]+["']([^:"']+:[^:"']+)/gm)].map(
        ([, name = '']) => name,
      ),
      members: included.map(([, name]) => pathOf(name)),
      uses: [...script.matchAll(/project\(["'](:[\w:.-]+)["']\)/g)].map(([, name]) => pathOf(name)),
    };
  });
}

export function dotnetProjects(survey: ProjectFiles): Project[] {
  const folderNamed = (manifest: string, path: string): string =>
    folderOf(posix.join(folderOf(manifest), path.replaceAll('\\', '/')));
  const commandsFor = (manifest: string, hasTests: boolean): Project['commands'] => {
    const file = shellQuote(posix.basename(manifest));
    return [
      ['build', `dotnet build ${file}`],
      ...(hasTests ? [['test', `dotnet test ${file}`] satisfies Project['commands'][number]] : []),
    ];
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
        toolchain: '.NET',
        name,
        description: values('PropertyGroup', 'Description')[0],
        runtime: frameworks[0],
        commands: commandsFor(
          manifest,
          dependencies.some((each) => /Test\.Sdk|^(xunit|nunit|mstest)/i.test(each)),
        ),
        entries: isProgram ? [`the program ${name}`] : [],
        dependencies,
        uses: values('ItemGroup', 'ProjectReference', 'Include').map((path) => folderNamed(manifest, path)),
      },
    ];
  });
  const solutions = survey.matching(/\.slnx?$/).map((manifest): Project => {
    const members = [...survey.text(manifest).matchAll(/"([^"\n]+\.[cf]sproj)"/g)].map(([, path = '']) =>
      folderNamed(manifest, path),
    );
    const hasTests = projects.some(
      (project) => members.includes(folderOf(project.manifest)) && project.commands.length > 1,
    );
    return { manifest, toolchain: '.NET', commands: commandsFor(manifest, hasTests), members };
  });
  return [...solutions, ...projects];
}
