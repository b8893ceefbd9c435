import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { groupBy } from '../../../base/groups.ts';
import { listOf, own, textAt } from '../../../base/json.ts';
import { folderOf, type ProjectFiles } from '../project-files.ts';
import { type Project, when, withUses } from './project.ts';

export function terraformProjects(survey: ProjectFiles): Project[] {
  return [...groupBy(survey.matching(/\.tf$/), folderOf)].map(([folder, files]) => {
    const text = files.map((file) => survey.text(file)).join('\n');
    const version = /required_version\s*=\s*"([^"]+)"/.exec(text)?.[1];
    const declaring = files.find((file) => survey.text(file).includes('required_version'));
    return {
      manifest: declaring ?? files.find((file) => file.endsWith('main.tf')) ?? files[0] ?? '',
      language: 'terraform',
      runtime: version && `Terraform ${version}`,
      guesses: when(
        !/(^|\/)modules\//.test(folder),
        ['install', 'terraform init -backend=false'],
        ['lint', 'terraform validate'],
        ['format', 'terraform fmt -recursive'],
      ),
      uses: [...text.matchAll(/^\s*source\s*=\s*"(\.\.?\/[^"]+)"/gm)].map(([, path = '']) => posix.join(folder, path)),
    };
  });
}

export function helmProjects(survey: ProjectFiles): Project[] {
  return withUses(
    survey.matching(/(^|\/)Chart\.yaml$/).map((manifest) => {
      const data = survey.parsed(manifest, (text) => parseYaml(text, { logLevel: 'error' }));
      return {
        manifest,
        language: 'helm',
        name: textAt(data, 'name'),
        description: textAt(data, 'description'),
        guesses: [['lint', 'helm lint .']],
        needs: listOf(own(data, 'dependencies')).flatMap((chart) => textAt(chart, 'name') ?? []),
      };
    }),
  );
}
