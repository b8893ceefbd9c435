import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { ZodError, z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { Journal } from '../base/changes/journal.ts';
import type { Rollback } from '../base/changes/recover.ts';
import { isExpected, TendError } from '../base/errors.ts';
import type { Repo } from '../base/git/repo.ts';
import { type Json, own } from '../base/json.ts';
import { restoreNumbers } from '../base/strict-json.ts';
import { NoteError } from '../engine/annotations/notes/write.ts';
import type { Session } from '../engine/annotations/session.ts';
import { NotPublishable } from '../ia/curation/move.ts';
import { recoverFirst } from '../inbox/changes.ts';
import type { Role } from './roles.ts';
import type { Tool, ToolAnswer } from './tool.ts';

/** One text item holding JSON, in repovine's envelope. */
function envelope(
  { summary, result, about = { kind: 'root', id: 'root' }, gaps = [] }: ToolAnswer,
  isError = false,
): CallToolResult {
  const confidence = isError ? 'low' : gaps.length > 0 ? 'medium' : 'high';
  const answer = {
    scope: about.id,
    resolvedScope: about,
    summary,
    confidence,
    result,
    gaps: gaps.length > 0 ? gaps : undefined,
  };
  return { content: [{ type: 'text', text: restoreNumbers(JSON.stringify(answer)) }], ...(isError && { isError }) };
}

function failure(error: unknown): CallToolResult {
  if (!(error instanceof ZodError) && !isExpected(error)) throw error;
  const message =
    error instanceof ZodError
      ? error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; ')
      : error.message;
  return envelope(
    {
      summary: message,
      result: {
        error: message,
        ...(error instanceof NoteError && error.facts),
        ...(error instanceof NotPublishable && { findings: error.findings }),
      },
    },
    true,
  );
}

/** An agent does not wait for a change that a person is making right now, since that may be in a slow commit hook. */
async function recoverForAgent(repo: Repo): Promise<Rollback[]> {
  const journal = new Journal(repo);
  return journal.hasPending() && !journal.hasAbandonedPending() ? [] : recoverFirst(repo);
}

function describe({ name, description, input, writes }: Tool): object {
  return {
    name,
    description,
    inputSchema: z.toJSONSchema(input, { io: 'input', target: 'draft-7' }),
    annotations: { readOnlyHint: !writes },
  };
}

/** Serves on stdio until the client closes it. Outside a repository it still starts, and each call says what is wrong. */
export async function serve(openSession: () => Promise<Session>, { tools, instructions }: Role): Promise<void> {
  const server = new Server({ name: 'tend', version: manifest.version }, { capabilities: { tools: {} }, instructions });
  let session: Session | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  const call = async (name: string, args: unknown): Promise<CallToolResult> => {
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool)
      throw new TendError(
        `There is no tool "${name}" here. There are: ${tools.map((known) => known.name).join(', ')}.`,
      );
    session ??= await openSession();
    const changesFiles = tool.writes && !tool.actsElsewhere && own(args as Json, 'dryRun') !== true;
    const rollbacks = changesFiles ? await recoverForAgent(session.repo) : [];
    const answer = await tool.call(session, args);
    return envelope({ ...answer, summary: [...rollbacks, answer].map(({ summary }) => summary).join(' ') });
  };
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(describe) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    // In the order of arrival, so that a read sees the write that was sent before it.
    const answer = turn.then(() => call(params.name, params.arguments ?? {})).catch(failure);
    turn = answer.catch((error: unknown) => console.error(error));
    return answer;
  });
  await server.connect(new StdioServerTransport());
}
