import { homedir } from 'node:os';
import { join } from 'node:path';
import { TendError } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { readRemote } from '../base/git/remote.ts';
import type { Repo } from '../base/git/repo.ts';
import { host } from '../base/host.ts';
import { SETTINGS_FILE } from '../base/places.ts';
import { parseSettings, readSettings } from '../base/settings.ts';
import { sameWord } from '../base/text.ts';
import { Forge } from './forge/client.ts';
import type { Credential } from './forge/http.ts';
import type { User } from './forge/shapes.ts';
import { BOT_TOKEN, PERSON_TOKEN, STATE, URL_VARIABLE } from './places.ts';
import { type FactorySettings, factorySettings } from './settings.ts';
import { FACTORY_SETTINGS } from './settings-schema.ts';

/** An error with this rule says only that the folder has no forge. */
export const NO_FORGE = 'no-forge';

/** A factory is one repository on a forge, with its settings. */
export interface Factory {
  forge: Forge;
  settings: FactorySettings;
  /** The bot is undefined for someone who has neither its token nor its name. */
  bot: User | undefined;
  /** This machine records its runs in this folder. */
  stateDir: string;
}

/** Runs need a factory whose bot is known. */
export interface BotFactory extends Factory {
  bot: User;
}

export interface RepoLocation {
  /** The repository is undefined outside git, as in a workflow. */
  repo: Repo | undefined;
  /** This is the repository's name on the forge, as in `owner/name`. */
  named?: string;
}

function forgeUrl(): URL {
  const given = host().env[URL_VARIABLE]?.trim();
  if (!given)
    throw new TendError(`no forge is set. Set ${URL_VARIABLE} to the address of your Forgejo or Gitea.`, {
      rule: NO_FORGE,
    });
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new TendError(`${URL_VARIABLE} must be an address such as https://forge.example, with no password in it.`, {
    rule: 'invalid-forge',
  });
}

export function credentialIn(variable: string): Credential | undefined {
  const token = host().env[variable]?.trim();
  if (token && !/^[!-~]+$/.test(token))
    throw new TendError(`${variable} holds a space or a character that no token has.`, { rule: 'wrong-token' });
  return token ? { variable, token } : undefined;
}

async function repositoryName({ repo, named }: RepoLocation, forge: URL): Promise<string> {
  const given = named ?? (repo && readSettings(repo.root, FACTORY_SETTINGS).factory?.repository);
  const origin = given === undefined && repo ? (await readRemote(repo)).url : '';
  const isOnForge = URL.canParse(origin) && new URL(origin).hostname === forge.hostname;
  const name = (given ?? (isOnForge ? origin.split('/').slice(-2).join('/') : undefined))?.replace(/\.git$/, '');
  if (name === undefined)
    throw new TendError(
      `this folder's origin is not on ${forge.host}. Give --repo OWNER/NAME, or set factory.repository in ${SETTINGS_FILE}.`,
      { rule: NO_FORGE },
    );
  if (/^[\w][\w.-]*\/(?!\.+$)[\w.-]+$/.test(name)) return name;
  throw new TendError(`"${name}" is not a repository's name. Write it as OWNER/NAME.`, { rule: 'invalid-forge' });
}

/** Returns a client that uses the first of these variables that holds a token. It does not contact the forge. */
export async function forgeFor(place: RepoLocation, ...variables: [string, ...string[]]): Promise<Forge> {
  const url = forgeUrl();
  const name = await repositoryName(place, url);
  const credential = variables.map(credentialIn).find(Boolean);
  if (!credential)
    throw new TendError(
      `${variables[0]} is not set. It is ${variables[0] === BOT_TOKEN ? "the bot's" : 'your'} token, with the scopes write:repository and write:issue.`,
      { rule: 'no-token' },
    );
  return new Forge(url.origin + url.pathname.replace(/(\/api\/v1)?\/*$/, ''), credential, name);
}

async function botOf(forge: Forge, { bot }: FactorySettings): Promise<User | undefined> {
  const credential = credentialIn(BOT_TOKEN);
  const named = async (): Promise<User | undefined> =>
    bot ? (await forge.writers()).find(({ login }) => sameWord(login, bot)) : undefined;
  const own = async (): Promise<User | undefined> =>
    credential && new Forge(forge.http.base, credential, forge.name).whoAmI();
  // Runs must recognise their own comments whatever the settings say, or they would answer themselves.
  return forge.http.credential.variable === BOT_TOKEN ? ((await own()) ?? named()) : ((await named()) ?? own());
}

/** Connects to the forge. The settings come from this folder, or from the default branch if the folder has none. */
export async function connect(place: RepoLocation, ...variables: [string, ...string[]]): Promise<Factory> {
  const { repo } = place;
  const forge = await forgeFor(place, ...variables);
  await forge.repository();
  const settings = factorySettings(
    repo && statOf(join(repo.root, SETTINGS_FILE))
      ? readSettings(repo.root, FACTORY_SETTINGS)
      : parseSettings((await forge.file(SETTINGS_FILE)) ?? '', `${forge.name}/${SETTINGS_FILE}`, FACTORY_SETTINGS),
  );
  const home = repo?.stateDir ?? join(host().env.XDG_STATE_HOME || join(homedir(), '.local/state'), 'tend');
  const stateDir = join(home, STATE, encodeURIComponent(forge.gitUrl.toLowerCase()));
  return { forge, settings, stateDir, bot: await botOf(forge, settings) };
}

export const connectToRead = (place: RepoLocation): Promise<Factory> => connect(place, PERSON_TOKEN, BOT_TOKEN);

export function withKnownBot(factory: Factory): BotFactory {
  const { bot, settings, forge } = factory;
  if (bot) return { ...factory, bot };
  const reason = settings.bot
    ? `factory.bot names ${settings.bot}, who cannot write to ${forge.name}. Add the bot as a collaborator.`
    : `tend cannot tell which account is the bot. Add it to ${forge.name} with write access, and name it as factory.bot in ${SETTINGS_FILE}.`;
  throw new TendError(reason, { rule: 'unknown-bot' });
}

export const connectAsBot = async (place: RepoLocation): Promise<BotFactory> =>
  withKnownBot(await connect(place, BOT_TOKEN));
