import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { attempt, TendError } from '../../base/errors.ts';
import { countOf } from '../../base/findings.ts';
import { plural, shellQuote } from '../../base/text.ts';
import { writeYaml } from '../../base/yaml.ts';
import { withValue } from '../../base/yaml-edits.ts';
import { type GroupStatus, listedGroups, statusOf } from '../catalog/status.ts';
import { type Library, slugOf } from '../files/library.ts';
import { CONFIG, RESEARCH } from '../files/places.ts';

const RESEARCH_SERVERS = ['cisco-support', 'cisco-docs'];
const CLIENT_SETTINGS = ['opencode.json', 'opencode.jsonc', '.mcp.json', '.vscode/mcp.json'];

export interface Answers {
  customer?: string;
  engagement?: string;
  repository?: string;
  description?: string;
  author?: string;
  platforms?: string[];
  osTypes?: string[];
}

interface Stage {
  stage: 'research' | 'create' | 'optimize' | 'test' | 'publish';
  why: string;
  command: string;
}

export interface Workspace {
  config: string;
  drafts: { folder: string; files: string[] }[];
  research: { folder: string; files: string[] }[];
  /** Says for each research server whether an agent client's settings name it. The servers are not contacted. */
  servers: Record<string, boolean>;
  next: Stage;
}

/** Returns the stage that a draft needs next. */
export function nextStageFor({ group, findings, coverage }: GroupStatus): Stage {
  const errors = countOf(findings, 'error');
  const slug = shellQuote(slugOf(group));
  const gaps = findings.filter(({ rule }) => rule === 'gap-in-guide').length;
  const isPartial = !['FS', 'RAW', 'RG'].every((kind) => group.artifacts.some((artifact) => artifact.kind === kind));
  if (errors > 0)
    return { stage: 'create', why: `${slug} has ${plural(errors, 'error')}`, command: `tend ia show ${slug}` };
  if (gaps > 0)
    return {
      stage: 'optimize',
      why: `the guide of ${slug} has ${plural(gaps, 'gap')}`,
      command: `tend ia optimize ${slug}`,
    };
  if (isPartial)
    return {
      stage: 'create',
      why: `${slug} lacks a signature, a workflow or a guide`,
      command: `tend ia show ${slug}`,
    };
  if (coverage?.uncovered.length !== 0)
    return { stage: 'test', why: `${slug} has branches without a test`, command: `tend ia add tests ${slug}` };
  return { stage: 'publish', why: `${slug} is ready`, command: `tend ia publish ${slug}` };
}

function workspaceOf(library: Library): Workspace {
  const { reader, groups } = library;
  const listingOf = (folder: string): Workspace['drafts'][number] => ({
    folder,
    files: reader.walk(folder).map((file) => file.slice(folder.length + 1)),
  });
  const drafts = listedGroups(library).filter(({ isDraft }) => isDraft);
  const research = reader.list(RESEARCH).folders;
  const undrafted = research
    .map((folder) => folder.slice(RESEARCH.length + 1))
    .find((slug) => !groups.some((group) => slugOf(group) === slug));
  const settings = CLIENT_SETTINGS.map((file) => attempt(() => reader.text(file))).filter(
    (text) => typeof text === 'string',
  );
  const withoutDraft: Stage = undrafted
    ? {
        stage: 'create',
        why: `${undrafted} is researched, and has no draft`,
        command: `tend ia new --name ${shellQuote(undrafted)} 'LOG LINE'`,
      }
    : {
        stage: 'research',
        why: 'nothing is under way',
        command: "tend ia research ISSUE, or with a log line at hand: tend ia new 'LOG LINE'",
      };
  return {
    config: CONFIG,
    drafts: drafts.map(({ folder }) => listingOf(folder)),
    research: research.map(listingOf),
    servers: Object.fromEntries(
      RESEARCH_SERVERS.map((name) => [name, settings.some((text) => text.includes(`"${name}"`))]),
    ),
    next: drafts[0] ? nextStageFor(statusOf(library, drafts[0])) : withoutDraft,
  };
}

/** Writes the settings file. If it exists already, only the settings that were given are changed. */
export function planStart(library: Library, answers: Answers): Plan<Workspace> {
  const { reader, config } = library;
  const { customer, engagement, repository, description, author, platforms, osTypes } = answers;
  if (!config.exists && !customer?.trim())
    throw new TendError('the first run needs the name of the customer. Add --customer NAME.');
  const given = {
    workspace: { customer, engagement, repository, description },
    defaults: { author, platforms, os_types: osTypes },
  };
  const fresh = {
    ...given,
    defaults: { author, platforms: platforms ?? [], os_types: osTypes ?? ['IOS-XR'], tags: [] },
  };
  let text = config.exists ? reader.text(CONFIG) : writeYaml(fresh);
  for (const [section, values] of config.exists ? Object.entries(given) : []) {
    for (const [key, value] of Object.entries(values))
      if (value !== undefined) text = withValue(text, CONFIG, [section, key], value);
  }
  const changes = textChanges(reader.root, CONFIG, text);
  const result = workspaceOf(library);
  return {
    set: { title: `write ${CONFIG}`, changes },
    summary: `${changes.length > 0 ? `Wrote ${CONFIG}. ` : ''}Next, since ${result.next.why}: ${result.next.command}`,
    warnings: config.findings.map(({ line, message }) => `${CONFIG}:${line}: ${message}`),
    result,
  };
}
