import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { type Context, commandLineOf, pathFrom } from '../../base/operations/context.ts';
import { field, optionalCount, optionalSwitch } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { STANDARD_INPUT } from '../../base/operations/texts.ts';
import { plural } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import type { DraftSource } from '../curation/draft-source.ts';
import { openLog } from '../matching/log-file.ts';
import { guessedDateWarnings } from '../matching/log-line.ts';
import { publishedRules } from '../matching/published-rules.ts';
import { type Mining, mineLog } from '../mining/mine.ts';
import { clearingTemplateOf, sourceFromTemplate } from '../mining/template-source.ts';

const DEFAULT_LIMIT = 30;

/** A smaller time is a device's uptime. */
const EARLIEST_DATE = Date.UTC(1980, 0);

const timeOrNull = (time: number): string | null =>
  Number.isFinite(time) && time > EARLIEST_DATE ? isoTime(time) : null;

async function mine(context: Context, logfile: string, assigns?: boolean): Promise<Mining> {
  const { input } = commandLineOf(context);
  const isPipe = logfile === STANDARD_INPUT;
  if (isPipe && input.isTTY) throw new TendError('name a log file, or pipe one in.');
  const { rules } = await publishedRules(await context.repo(), context.isReadOnly);
  return mineLog(
    isPipe ? input : openLog(pathFrom(context, logfile), logfile),
    isPipe ? 'stdin' : logfile,
    rules,
    context.now(),
    assigns,
  );
}

/** `clear` is a template's id, or `none`. Without it, the likeliest template is taken. */
export async function sourceFromLog(
  context: Context,
  name: string,
  id: string,
  clear: string | undefined,
): Promise<DraftSource> {
  const mining = await mine(context, name);
  const find = (wanted: string): Mining['templates'][number] => {
    const found = mining.templates.find((template) => template.id === wanted.trim().toLowerCase());
    if (!found) throw new TendError(`${name} has no template ${wanted}. \`tend ia mine\` lists them.`);
    return found;
  };
  const template = find(id);
  const likeliest = clear === undefined ? clearingTemplateOf(template, mining) : undefined;
  const clearing = clear === undefined || clear === 'none' ? likeliest : find(clear);
  return sourceFromTemplate({ chunks: openLog(pathFrom(context, name), name), name }, mining, template, clearing);
}

export const mineTemplates = defineOperation({
  command: 'ia mine',
  summary: "Group a log's lines into templates, and list first those that no signature covers",
  example: 'tend ia mine /var/log/network.log',
  input: z.object({
    logfile: z.string().default(STANDARD_INPUT),
    limit: field(optionalCount, `list this many; ${DEFAULT_LIMIT} by default, and all in JSON`, { value: 'count' }),
    assign: optionalSwitch.describe("with --json, also give each line's template"),
  }),
  positional: ['logfile'],
  async run(context, { logfile, assign, limit = commandLineOf(context).isJson ? Infinity : DEFAULT_LIMIT }) {
    if (assign && !commandLineOf(context).isJson) throw new TendError('--assign needs --json.');
    const { templates, lines, ungrouped, guessedDate, assigned } = await mine(context, logfile, assign);
    const shown = templates.slice(0, limit);
    const uncovered = templates.filter(({ coveredBy }) => !coveredBy).length;
    return {
      result: {
        lines,
        ungrouped,
        templates: shown.map(({ id, text, count, level, devices, first, last, trend, coveredBy = null, example }) => ({
          id,
          template: text,
          count,
          level,
          devices,
          first: timeOrNull(first),
          last: timeOrNull(last),
          trend,
          covered_by: coveredBy,
          sample: example,
        })),
        ...(assigned && { assigned }),
      },
      summary: `${plural(templates.length, 'template')} in ${plural(lines, 'line')}, ${uncovered} with no signature.${shown.length < templates.length ? ' --limit lists more.' : ''}`,
      warnings: [
        ...guessedDateWarnings(guessedDate),
        ...(ungrouped > 0
          ? [`${plural(ungrouped, 'line is', 'lines are')} in no template, since the log has too many kinds of line.`]
          : []),
      ],
    };
  },
});
