import type { WrittenSettings } from './settings-schema.ts';

/** These are in the order in which Forgejo looks for them. */
export const WORKFLOW_FOLDERS = ['.forgejo/workflows', '.gitea/workflows', '.github/workflows'];

/** This is the `factory` section of the settings, with defaults filled in. */
export interface FactorySettings {
  bot: string | undefined;
  command: string;
  labels: { plan: string; build: string };
  /** Accounts are given by name or by id. */
  trusted: (string | number)[];
  ignored: (string | number)[];
  protectedPaths: string[];
  /** Only the default branch's values of these count. */
  verify: { commands: string[]; variables: string[]; minutes: number };
  model: string | undefined;
  runMinutes: number;
  runsPerHour: number;
  runCost: number | undefined;
  issueCost: number | undefined;
}

export function factorySettings({ factory = {}, agents }: WrittenSettings): FactorySettings {
  const { bot, command = '@agent', labels, trusted = [], ignored = [], protected_paths = [], limits = {} } = factory;
  return {
    bot,
    command,
    labels: { plan: labels?.plan ?? 'agent', build: labels?.build ?? 'build' },
    trusted,
    ignored,
    protectedPaths: [...WORKFLOW_FOLDERS, ...protected_paths],
    verify: {
      commands: factory.verify ?? [],
      variables: factory.verify_env ?? [],
      minutes: limits.verify_minutes ?? 10,
    },
    model: agents?.models?.strong,
    runMinutes: limits.run_minutes ?? 30,
    runsPerHour: limits.runs_per_hour ?? 12,
    runCost: limits.run_cost,
    issueCost: limits.issue_cost,
  };
}
