import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { type Context, commandLineOf, pathFrom } from '../../base/operations/context.ts';
import { field, optionalCount } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { STANDARD_INPUT } from '../../base/operations/texts.ts';
import { plural } from '../../base/text.ts';
import type { DraftSource } from '../curation/draft-source.ts';
import { publishedRules } from '../matching/loading.ts';
import { openLog } from '../matching/log-file.ts';
import { type Mining, mineLog } from '../mining/mine.ts';
import { clearingTemplateOf, sourceFromTemplate } from '../mining/template-source.ts';

const DEFAULT_LIMIT = 30;

async function mine(context: Context, logfile: string): Promise<Mining> {
  const { input } = commandLineOf(context);
  const isPipe = logfile === STANDARD_INPUT;
  if (isPipe && input.isTTY) throw new TendError('name a log file, or pipe one in.');
  const { rules } = await publishedRules(await context.repo(), context.isReadOnly);
  return mineLog(
    isPipe ? input : openLog(pathFrom(context, logfile), logfile),
    isPipe ? 'stdin' : logfile,
    rules,
    context.now(),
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
  }),
  positional: ['logfile'],
  async run(context, { logfile, limit = commandLineOf(context).isJson ? Infinity : DEFAULT_LIMIT }) {
    const { templates, lines, ungrouped } = await mine(context, logfile);
    const shown = templates.slice(0, limit);
    const uncovered = templates.filter(({ coveredBy }) => !coveredBy).length;
    return {
      result: {
        lines,
        ungrouped,
        templates: shown.map(({ id, text, count, level, devices, trend, coveredBy = null, example }) => ({
          id,
          template: text,
          count,
          level,
          devices,
          trend,
          covered_by: coveredBy,
          example,
        })),
      },
      summary: `${plural(templates.length, 'template')} in ${plural(lines, 'line')}, ${uncovered} with no signature.${shown.length < templates.length ? ' --limit lists more.' : ''}`,
      warnings:
        ungrouped > 0
          ? [`${plural(ungrouped, 'line is', 'lines are')} in no template, since the log has too many kinds of line.`]
          : [],
    };
  },
});
