import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { isObject, own, parseOrUndefined } from '../../base/json.ts';
import { BOT_TOKEN, PERSON_TOKEN } from '../places.ts';

const SECRET_NAME = /^(?!GIT_CONFIG_|.*_(FILE|PATH|DIR|URL)$).*(TOKEN|SECRET|PASSWORD|KEY)S?(_|$)/i;
const SERVER_NAME = /(_proxy|_registry|INDEX_URL|GOPROXY)$/i;
/** A shorter value, such as a test database's password, is likely to be an ordinary word too. */
const MIN_LENGTH = 12;

/** Returns the keys that `opencode auth login` has stored. */
function providerKeys(): unknown[] {
  const path = join(host().env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'opencode/auth.json');
  const text = attempt(() => readText(path));
  const logins = parseOrUndefined(typeof text === 'string' ? text : undefined);
  return Object.values(isObject(logins) ? logins : {}).flatMap((login) =>
    ['key', 'access', 'refresh'].map((key) => own(login, key)),
  );
}

/** Returns the secrets, longest first, because one may contain another. `variables` names further ones. */
export function knownSecrets(variables: string[] = []): string[] {
  const named = Object.entries(host().env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) || variables.includes(name) ? value?.trim() : [],
  );
  const logins = Object.entries(host().env).flatMap(([name, value = '']) =>
    SERVER_NAME.test(name) ? [...value.matchAll(/\/\/([^/@:\s]*:([^/\s]+))@/g)] : [],
  );
  const others = [...named, ...logins.map(([, , password]) => password), ...providerKeys()].filter(
    (value): value is string => typeof value === 'string' && value.length >= MIN_LENGTH,
  );
  const tokens = [BOT_TOKEN, PERSON_TOKEN].flatMap((name) => host().env[name]?.trim() || []);
  return [...tokens, ...logins.flatMap(([, login]) => login ?? []), ...others].sort((a, b) => b.length - a.length);
}

export const withoutSecrets = (text: string, variables?: string[]): string =>
  knownSecrets(variables).reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
