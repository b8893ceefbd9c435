import { attempt, TendError } from '../../base/errors.ts';
import { findFrontMatter } from '../../base/front-matter.ts';
import { isObject, type Json, type JsonObject } from '../../base/json.ts';
import { readYaml } from '../../base/yaml.ts';

/** opencode accepts an unquoted value that contains a colon, although YAML does not. */
const PLAIN_WITH_COLON = /^(\w+):[ \t]+([^\s"'|>[{].*:.*)$/gm;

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
