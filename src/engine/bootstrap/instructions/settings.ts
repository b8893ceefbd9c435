import { parse as parseJsonc } from 'jsonc-parser';
import picomatch from 'picomatch';
import { parse as parseToml } from 'smol-toml';
import { type MaybeJson, ownAt } from '../../../base/json.ts';
import { CONFIG_FILES } from '../../clients/paths.ts';
import { type ProjectFiles, textsOf } from '../project-files.ts';

const CODEX_LIMIT = 32 * 1024;

/** These are the settings in a repository that change which files the clients load. */
export interface ClientSettings {
  /** opencode loads these files in addition to those that it looks for. */
  opencodeFiles: string[];
  geminiNames: string[];
  /** Codex tries these names in a folder that has no AGENTS.md. */
  codexNames: string[];
  codexLimit: number;
}

export function readClientSettings(project: ProjectFiles): ClientSettings {
  const read = (file: string, parse: (text: string) => unknown): MaybeJson =>
    project.text(file) ? project.parsed(file, parse) : undefined;
  const patterns = CONFIG_FILES.flatMap((file) => textsOf(ownAt(read(file, parseJsonc), 'instructions')));
  const isListed = picomatch(patterns.filter(Boolean), { dot: true });
  const geminiNames = textsOf(ownAt(read('.gemini/settings.json', parseJsonc), 'context', 'fileName'));
  const codex = read('.codex/config.toml', parseToml);
  const limit = ownAt(codex, 'project_doc_max_bytes');
  return {
    opencodeFiles: patterns.length > 0 ? project.tree.files.filter((file) => isListed(file)) : [],
    geminiNames: geminiNames.length > 0 ? geminiNames : ['GEMINI.md'],
    codexNames: textsOf(ownAt(codex, 'project_doc_fallback_filenames')),
    codexLimit: typeof limit === 'number' ? limit : CODEX_LIMIT,
  };
}
