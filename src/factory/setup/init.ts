import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { TendError } from '../../base/errors.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { readSettings, settingsText } from '../../base/settings.ts';
import { withValue } from '../../base/yaml-edits.ts';
import type { Factory } from '../connection.ts';
import { BOT_TOKEN, URL_VARIABLE } from '../places.ts';
import { factorySettings } from '../settings.ts';
import { FACTORY_SETTINGS } from '../settings-schema.ts';
import { missingLabels, type NewLabel } from './labels.ts';
import { templatesFor } from './templates.ts';
import { proposeVerifyCommands } from './verify-commands.ts';
import { type ForgeKind, hiddenWorkflows, workflowFolder } from './workflow-folders.ts';

export interface InitRequest {
  /** If the kind is not given, the forge is asked. */
  kind?: ForgeKind;
  image?: string;
  providerKey?: string;
  reusable?: boolean;
  /** Existing files that differ are replaced. */
  force?: boolean;
  /** This is the repository's name, if it was given because the origin does not show it. */
  named?: string;
}

function settingsChanges(root: string, wanted: Record<string, string | string[] | undefined>): FileChange[] {
  const present: Record<string, unknown> = readSettings(root, FACTORY_SETTINGS).factory ?? {};
  const added = Object.entries(wanted).filter(([key, value]) => value?.length && present[key] === undefined);
  const text = added.reduce(
    (rest, [key, value = '']) => withValue(rest, SETTINGS_FILE, ['factory', key], value),
    settingsText(root),
  );
  return added.length > 0 ? textChanges(root, SETTINGS_FILE, text) : [];
}

const verifyAdvice = (commands: string[]): string =>
  commands.length > 0
    ? `Builds will be verified with: ${commands.join('; ')}. Check factory.verify in ${SETTINGS_FILE}, and push it to the default branch.`
    : `No test command was found, so builds are not verified. List yours under factory.verify in ${SETTINGS_FILE}.`;

/** Plans the files, and returns the labels for the caller to create. With no forge there are no labels. */
export async function planInit(
  root: string,
  factory: Factory | undefined,
  request: InitRequest,
): Promise<Plan<{ labels: NewLabel[] }>> {
  const { providerKey = 'ANTHROPIC_API_KEY', reusable = false, force } = request;
  const settings = factory?.settings ?? factorySettings(readSettings(root, FACTORY_SETTINGS));
  const registry = factory
    ? `${new URL(factory.forge.gitUrl).host}/${factory.forge.name.split('/')[0]}`
    : 'forge.example/owner';
  const image = request.image ?? `${registry}/tend-agent:latest`.toLowerCase();
  if (!/^[A-Z_]\w*$/i.test(providerKey))
    throw new TendError("--provider-key takes a variable's name, such as OPENAI_API_KEY, and never the key.");
  if (!/^[\w[][\w.:@/[\]-]*$/.test(image))
    throw new TendError('--image must be like forge.example/owner/tend-agent:1.');
  const kind = request.kind ?? ((await factory?.forge.isForgejo()) ? 'forgejo' : 'gitea');
  const bot = factory?.bot?.login ?? settings.bot;
  const files = templatesFor({
    home: `.${kind}`,
    folder: workflowFolder(root, kind),
    image,
    bot,
    providerKey,
    isReusable: reusable,
    runMinutes: settings.runMinutes,
  });
  const changes = Object.entries(files).flatMap(([path, text]) => textChanges(root, path, text));
  const kept = changes.filter(({ before }) => before !== undefined && !force);
  const isVerifySet = readSettings(root, FACTORY_SETTINGS).factory?.verify !== undefined;
  const verify = isVerifySet ? [] : await proposeVerifyCommands(root);
  const written = [
    ...changes.filter((change) => !kept.includes(change)),
    ...settingsChanges(root, { repository: factory && request.named, bot, verify }),
  ];
  const labels = factory ? await missingLabels(factory) : [];
  return {
    set: { title: 'set up the issue factory', changes: written },
    summary:
      written.length > 0
        ? `Wrote ${written.map(({ path }) => path).join(', ')}. \`tend doctor\` checks the bot. For the workflow, build the image and add the secrets ${BOT_TOKEN} and ${providerKey}.`
        : 'No file needs writing.',
    warnings: [
      ...hiddenWorkflows(root, kind).map(({ file, message }) => `${file}: ${message}`),
      ...(isVerifySet ? [] : [verifyAdvice(verify)]),
      ...kept.map(({ path }) => `${path} differs, and is kept. --force replaces it.`),
      ...(factory
        ? []
        : [
            `No forge is set for this folder, so no label was made. Set ${URL_VARIABLE}, and run this again with --force.`,
          ]),
      ...(factory && !bot
        ? [`The bot is not known. Set ${BOT_TOKEN} and run this again with --force, or name it as factory.bot.`]
        : []),
    ],
    result: { labels },
  };
}
