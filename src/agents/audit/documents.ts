import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { findFrontMatter } from '../../base/front-matter.ts';
import { isObject, type Json, type JsonObject } from '../../base/json.ts';
import { compareText } from '../../base/text.ts';
import { readYaml } from '../../base/yaml.ts';

const MAX_DEPTH = 8;
/** opencode accepts an unquoted value that contains a colon, although YAML does not. */
const PLAIN_WITH_COLON = /^(\w+):[ \t]+([^\s"'|>[{].*:.*)$/gm;

/** Lists the Markdown files under these folders, following symbolic links. */
export function markdownUnder(root: string, folders: string[], depth = 0): string[] {
  return folders
    .filter((folder) => depth < MAX_DEPTH && statOf(join(root, folder))?.isDirectory())
    .flatMap((folder) => {
      const paths = readdirSync(join(root, folder))
        .filter((name) => name !== 'node_modules')
        .sort(compareText)
        .map((name) => `${folder}/${name}`);
      return [...paths.filter((path) => /\.md$/i.test(path)), ...markdownUnder(root, paths, depth + 1)];
    });
}

/** Parses front matter as opencode does. If opencode would read none, it returns a string that says why. */
export function opencodeFrontMatter(text: string): JsonObject | string {
  const range = findFrontMatter(text);
  if (!range) {
    const isFurtherDown = findFrontMatter(text.slice(Math.max(0, text.search(/^---[ \t]*$/m)))) !== undefined;
    return isFurtherDown ? 'its front matter does not start on the first line' : 'it has no front matter';
  }
  const yaml = text.slice(range.start, range.end);
  const read = (yaml: string): Json | TendError =>
    attempt(() => {
      const { data, duplicateKeys } = readYaml(yaml, '');
      if (duplicateKeys[0]) throw new TendError(`${duplicateKeys[0].key} is set twice`);
      return (data ?? {}) as Json;
    });
  const plain = read(yaml);
  const data =
    plain instanceof TendError
      ? read(yaml.replace(PLAIN_WITH_COLON, (_line, key: string, value: string) => `${key}: ${JSON.stringify(value)}`))
      : plain;
  return data instanceof TendError || !isObject(data) ? 'its front matter is not a valid YAML map' : data;
}
