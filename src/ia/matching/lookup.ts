import { attempt, TendError } from '../../base/errors.ts';
import { compareText, plural } from '../../base/text.ts';
import { alertOf, type Group, loadGroup, memberOf, publishedFolderOf } from '../files/library.ts';
import type { Reader } from '../files/reader.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { search } from '../patterns/search.ts';
import type { Signature } from '../schemas/signature.ts';
import { misnamedProblems, rulesOf, signatureGroups } from './loading.ts';

const NEAREST = 3;

export interface MatchedEvent {
  event_text: string;
  pattern: string;
  alert_def_id: string;
}

export interface Candidate {
  alert_def_id: string;
  fault_name: string;
  score: number;
  reason: string;
}

/** This is the block that the `ia-reader` agent returns. */
export interface ReaderBlock {
  match_method: 'id' | 'regex' | 'none';
  alert_def_id: string;
  fault_name: string;
  severity: string;
  artifacts: { fs_path: string; raw_path: string; rg_path: string };
  fs_yaml: string;
  raw_yaml: string;
  matched_events?: MatchedEvent[];
  candidates: Candidate[];
}

function candidate(group: Group, score: number, reason: string): Candidate {
  return { alert_def_id: alertOf(group), fault_name: memberOf(group, 'FS')?.name ?? 'unknown', score, reason };
}

function blockFor(
  method: ReaderBlock['match_method'],
  group: Group | undefined,
  candidates: Candidate[],
  events?: MatchedEvent[],
): ReaderBlock {
  const [fs, raw, rg] = (['FS', 'RAW', 'RG'] as const).map((kind) => group && memberOf(group, kind));
  const absent = group ? 'none' : '';
  return {
    match_method: method,
    alert_def_id: group ? alertOf(group) : 'unknown',
    fault_name: fs?.name ?? 'unknown',
    severity: fs?.signature?.metadata.severity ?? 'unknown',
    artifacts: { fs_path: fs?.file ?? 'none', raw_path: raw?.file ?? 'none', rg_path: rg?.file ?? 'none' },
    fs_yaml: fs?.text ?? absent,
    raw_yaml: raw?.text ?? absent,
    ...(events && { matched_events: events }),
    candidates,
  };
}

function matchesIn(group: Group, texts: string[], problems: string[]): MatchedEvent[] {
  const fs = memberOf(group, 'FS');
  return (fs?.signature?.conditions.events ?? []).flatMap(({ event: { evaluation } }) => {
    const { type, value: pattern = '' } = evaluation;
    const fits = (text: string): boolean =>
      type === 'regex'
        ? search(compilePattern(pattern, true), text) !== undefined
        : type === 'exact-match' && text.trim().toLowerCase() === pattern.trim().toLowerCase();
    const matched = attempt(() => texts.filter(fits));
    if (!(matched instanceof TendError))
      return matched.map((text) => ({ event_text: text, pattern, alert_def_id: alertOf(group) }));
    // A pattern that does not compile is already reported with its signature.
    if (matched.rule === 'runaway-pattern') problems.push(`${fs?.file}: a pattern is skipped: ${matched.message}.`);
    return [];
  });
}

function nearest(groups: Group[], texts: string[]): Candidate[] {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const words = new Set(texts.flatMap(wordsOf));
  const isMentioned = (name: string): boolean => wordsOf(name).every((word) => words.has(word));
  const ranked = groups.flatMap((group) => {
    const metadata = memberOf(group, 'FS')?.signature?.metadata;
    return metadata
      ? { group, tags: metadata.tags.filter(isMentioned), component: [metadata.component].filter(isMentioned) }
      : [];
  });
  return ranked
    .sort(
      (a, b) =>
        b.tags.length - a.tags.length ||
        b.component.length - a.component.length ||
        compareText(alertOf(a.group), alertOf(b.group)),
    )
    .slice(0, NEAREST)
    .map(({ group, tags, component }) => {
      const reasons = [...tags.map((tag) => `tag ${tag}`), ...component.map((name) => `component ${name}`)];
      return candidate(
        group,
        tags.length,
        reasons.length > 0 ? `the text mentions ${reasons.join(', ')}` : 'nothing in common',
      );
    });
}

/** Finds the published group by id, or else by matching log lines. Logic, counts and time windows are ignored. */
export function lookUpFault(
  reader: Reader,
  id: string | undefined,
  lines: string[],
): { block: ReaderBlock; problems: string[] } {
  const whole = ({ folder }: Pick<Group, 'folder'>): Group =>
    loadGroup(reader, folder, (file) => !file.includes('/tests/'));
  const folder = publishedFolderOf(reader, id ?? '');
  const named = folder && whole({ folder });
  if (named) return { block: blockFor('id', named, []), problems: rulesOf([named]).skipped };

  const groups = signatureGroups(reader);
  const problems = [...misnamedProblems(reader), ...rulesOf(groups).skipped];
  const texts = [...new Set(lines)];
  const scored = groups
    .map((group) => ({ group, events: matchesIn(group, texts, problems) }))
    .map((found) => ({ ...found, score: new Set(found.events.map(({ event_text }) => event_text)).size }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const [best, second] = scored;
  if (!best) return { block: blockFor('none', undefined, nearest(groups, texts)), problems };
  const isTie = second?.score === best.score;
  const candidates = scored
    .slice(isTie ? 0 : 1)
    .map(({ group, score }) =>
      candidate(group, score, `${score === best.score ? 'tied: ' : ''}matches ${plural(score, 'text')}`),
    );
  return {
    block: blockFor(
      'regex',
      isTie ? undefined : whole(best.group),
      candidates,
      scored.flatMap(({ events }) => events),
    ),
    problems,
  };
}

/** Returns a warning for each other published group that matches one of this signature's samples. */
export function overlapWarnings(reader: Reader, { metadata, conditions }: Signature): string[] {
  const samples = conditions.events.flatMap(({ event }) => event.message_sample ?? []);
  return signatureGroups(reader)
    .filter((group) => alertOf(group) !== metadata.alert_def_id && matchesIn(group, samples, []).length > 0)
    .map(alertOf)
    .map(
      (id) => `${id} matches a sample of ${metadata.name} already. Run \`tend ia revise ${id}\` to change that group.`,
    );
}
