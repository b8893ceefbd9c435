import { hasOpencode } from '../../agents/run/process.ts';
import { attempt, attemptAsync, orUndefined, TendError } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import { fileFinding } from '../../base/findings.ts';
import type { Repo } from '../../base/git/repo.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { parseSettings, readSettings } from '../../base/settings.ts';
import { sameWord } from '../../base/text.ts';
import { type BotFactory, connectAsBot, credentialIn, forgeFor, NO_FORGE, type RepoLocation } from '../connection.ts';
import type { Forge } from '../forge/client.ts';
import { SAME_ACCOUNT } from '../person.ts';
import { BOT_TOKEN, PERSON_TOKEN } from '../places.ts';
import { FACTORY_SETTINGS } from '../settings-schema.ts';
import { READ_ONLY_TEAM } from '../thread/thread.ts';
import { missingLabels } from './labels.ts';
import { hiddenWorkflows, workflowFolder } from './workflow-folders.ts';

type Problem = [severity: Finding['severity'], rule: string, message: string];

const when = (condition: unknown, ...problem: Problem): Problem[] => (condition ? [problem] : []);

async function catchingProblems(check: () => Promise<Problem[]>): Promise<Problem[]> {
  const found = await attemptAsync(check());
  return found instanceof TendError ? [['error', found.rule ?? 'forge-refuses', found.reason]] : found;
}

const checkScope = (forge: Forge, of: 'issues' | 'pulls'): Promise<Problem[]> =>
  catchingProblems(() => forge.requireWriteScope(of).then(() => []));

/** Checks the bot's rights. A rule against pushes alone still lets the bot merge its own pull request. */
async function checkRights({ forge, bot }: BotFactory): Promise<Problem[]> {
  const { default_branch: name, permissions } = await forge.repository();
  const branch = await forge.branch(name);
  const where = `Under Settings > Branches, protect ${name}`;
  return [
    ...when(
      !permissions.push,
      'error',
      'bot-cannot-write',
      `${bot.login} cannot write to ${forge.name}. Make it a collaborator with write access.`,
    ),
    ...when(
      permissions.admin,
      'error',
      'bot-is-admin',
      `${bot.login} administers ${forge.name}, and so can lift any protection. Give the bot an account of its own, with write access only.`,
    ),
    ...when(!branch, 'error', 'no-default-branch', `${name} has no commit yet. Push one.`),
    ...when(
      branch?.user_can_push,
      'error',
      'bot-can-push',
      `${bot.login} can push to ${name}. ${where}, and disable pushes or leave the bot off their list.`,
    ),
    ...when(
      branch?.user_can_merge,
      'error',
      'bot-can-merge',
      `${bot.login} can merge into ${name}. ${where}, and allow merges only to a list of people.`,
    ),
  ];
}

async function checkVerification({ forge, settings }: BotFactory): Promise<Problem[]> {
  const text = (await forge.file(SETTINGS_FILE)) ?? '';
  const pushed = attempt(() => parseSettings(text, SETTINGS_FILE, FACTORY_SETTINGS));
  if (pushed instanceof TendError)
    return [
      ['error', pushed.rule ?? 'invalid-settings', `on the default branch, which builds read: ${pushed.message}`],
    ];
  return when(
    settings.verify.commands.length > 0 && !pushed.factory?.verify?.length,
    'warning',
    'verify-not-pushed',
    'factory.verify is not on the default branch, so builds are not verified. Commit and push this file.',
  );
}

async function checkBot(place: RepoLocation): Promise<Problem[]> {
  const factory = await connectAsBot(place);
  const { forge, bot, settings } = factory;
  const person = credentialIn(PERSON_TOKEN) && (await forgeFor(place, PERSON_TOKEN));
  const me = person && (await attemptAsync(person.whoAmI()));
  const isSame =
    person?.http.credential.token === forge.http.credential.token || (me && 'id' in me && me.id === bot.id);
  const scopes = [...(await checkScope(forge, 'issues')), ...(await checkScope(forge, 'pulls'))];
  const labels = scopes.length > 0 ? [] : await missingLabels(factory);
  return [
    ...when(isSame, 'error', 'same-account', SAME_ACCOUNT),
    ...when(
      settings.bot && !sameWord(settings.bot, bot.login),
      'error',
      'wrong-bot',
      `factory.bot names ${settings.bot}, but ${BOT_TOKEN} belongs to ${bot.login}.`,
    ),
    ...scopes,
    ...when(
      settings.trusted.length === 0 && (await forge.hasReadOnlyTeam()),
      'error',
      'nobody-trusted',
      `${READ_ONLY_TEAM}. List there who may start runs.`,
    ),
    ...labels.map(
      ({ name }): Problem => [
        'error',
        'missing-label',
        `${forge.name} has no label ${name}. Run \`tend factory init\` to create it.`,
      ],
    ),
    ...(await checkRights(factory)),
    ...(await checkVerification(factory)),
    ...when(
      !hasOpencode(),
      'warning',
      'no-opencode',
      'runs on this machine need opencode: `npm install --global opencode-ai`.',
    ),
  ];
}

/** Finds hidden workflow folders. The forge says which kind it is; with no forge, the existing folders decide. */
async function checkWorkflowFolders(place: RepoLocation): Promise<Finding[]> {
  const root = place.repo?.root;
  const asOnForgejo = root ? hiddenWorkflows(root, 'forgejo') : [];
  if (!root || asOnForgejo.length === 0) return [];
  const isForgejo = await attemptAsync(forgeFor(place, PERSON_TOKEN, BOT_TOKEN).then((forge) => forge.isForgejo()));
  const isGitea = isForgejo instanceof TendError ? workflowFolder(root, 'forgejo').startsWith('.gitea') : !isForgejo;
  return isGitea ? hiddenWorkflows(root, 'gitea') : asOnForgejo;
}

/** Checks the factory's setup. There are no findings if the repository has no forge and its settings expect none. */
export async function diagnoseFactory(place: RepoLocation & { repo: Repo }): Promise<Finding[]> {
  const settings = orUndefined(() => readSettings(place.repo.root, FACTORY_SETTINGS));
  // Settings that cannot be read have a finding of their own.
  if (!settings) return [];
  const isExpected = Boolean(place.named ?? settings.factory);
  const problems = await catchingProblems(async () => {
    const forge = await attemptAsync(forgeFor(place, PERSON_TOKEN, BOT_TOKEN));
    if (forge instanceof TendError && forge.rule === NO_FORGE)
      return when(isExpected, 'warning', NO_FORGE, forge.reason);
    if (forge instanceof TendError) throw forge;
    const personProblems = credentialIn(PERSON_TOKEN)
      ? await catchingProblems(() => forge.repository().then(() => checkScope(forge, 'issues')))
      : [];
    const botProblems = credentialIn(BOT_TOKEN)
      ? await catchingProblems(() => checkBot(place))
      : when(true, 'note', 'bot-not-checked', `${BOT_TOKEN} is not set, so the bot and its rights were not checked.`);
    return [...personProblems, ...botProblems.filter(([, , message]) => message !== personProblems[0]?.[2])];
  });
  const findings = problems.map(([severity, rule, message]) => fileFinding(severity, rule, SETTINGS_FILE, message));
  return [...findings, ...(await checkWorkflowFolders(place))];
}
