import { posix } from 'node:path';
import { code, folderOf, type ProjectFiles } from '../project-files.ts';
import { type Project, type ProjectWithNeeds, when, withUses } from './project.ts';

/** Reads the Ruby projects. A gemspec is a program, so only its simplest statements are understood. */
export function rubyProjects(survey: ProjectFiles): Project[] {
  const gemspecs = survey.matching(/\.gemspec$/);
  const projects = survey.matching(/(^|\/)Gemfile$/).map((gemfile): ProjectWithNeeds => {
    const folder = folderOf(gemfile);
    const manifest = gemspecs.find((file) => folderOf(file) === folder) ?? gemfile;
    const text = survey.text(manifest);
    const setting = (key: string): string | undefined =>
      new RegExp(String.raw`\.${key}\s*=\s*(?:\w+\.\w+\s*=\s*)?(["'])([^\n#]+?)\1`).exec(text)?.[2];
    const name = setting('name');
    const version = setting('required_ruby_version');
    return {
      manifest,
      language: 'ruby',
      name,
      description: setting('summary'),
      runtime: version && `Ruby ${version}`,
      guesses: [
        ['install', 'bundle install'],
        ...when(survey.has(folder, '.rspec'), ['test', 'bundle exec rspec']),
        ...when(survey.has(folder, '.rubocop.yml'), ['lint', 'bundle exec rubocop']),
      ],
      entries:
        name && survey.has(folder, `exe/${name}`)
          ? [`The command starts in ${code(posix.join(folder, 'exe', name))}`]
          : [],
      needs: [...text.matchAll(/add_(?:runtime_)?dependency[ (]+["']([\w-]+)/g)].map(([, gem = '']) => gem),
    };
  });
  return withUses(projects);
}
