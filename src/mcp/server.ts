import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import pLimit from 'p-limit';
import manifest from '../../package.json' with { type: 'json' };
import { isExpected, TendError } from '../base/errors.ts';
import { findRepo, openRepo } from '../base/git/repo.ts';
import { host } from '../base/host.ts';
import type { JsonObject } from '../base/json.ts';
import { type Context, createContext } from '../base/operations/context.ts';
import { restoreNumbers } from '../base/strict-json.ts';
import { CURSOR, PagedAnswers } from './pages.ts';
import type { Role } from './roles.ts';
import type { Tool, ToolAnswer } from './tools.ts';
import { listWorktrees, placeCall, WORKTREE, WORKTREE_SCHEMA } from './worktrees.ts';

function confidenceOf({ isError, gaps = [] }: ToolAnswer): string {
  if (isError) return 'low';
  return gaps.length > 0 ? 'medium' : 'high';
}

/** Wraps an answer as repovine does. */
function envelopeOf(answer: ToolAnswer): JsonObject {
  const { summary, result, about = { kind: 'root', id: 'root' }, gaps = [] } = answer;
  const envelope = {
    scope: about.id,
    resolvedScope: about,
    summary,
    confidence: confidenceOf(answer),
    result,
    gaps: gaps.length > 0 ? gaps : undefined,
  };
  // A result may hold `undefined`, which the pages must not see.
  return JSON.parse(JSON.stringify(envelope)) as JsonObject;
}

function failureOf(error: unknown): ToolAnswer {
  if (!isExpected(error)) throw error;
  return {
    summary: error.message,
    result: { error: error.message, ...(error instanceof TendError && error.facts) },
    isError: true,
  };
}

const asText = (body: JsonObject, isError = false): CallToolResult => ({
  content: [{ type: 'text', text: restoreNumbers(JSON.stringify(body)) }],
  ...(isError && { isError }),
});

function describe({ name, description, inputSchema, writes }: Tool, hasWorktrees: boolean): object {
  const schema = inputSchema();
  const offered = hasWorktrees
    ? { ...schema, properties: { ...schema.properties, [WORKTREE]: WORKTREE_SCHEMA } }
    : schema;
  return { name, description, inputSchema: offered, annotations: { readOnlyHint: !writes } };
}

/** Serves on stdio until the client closes it. Outside a repository it still starts, and each call says what is wrong. */
export async function serve(folder: string, role: Role, isReadOnly: boolean): Promise<void> {
  const tools = (await role.tools()).filter(({ writes }) => !writes || !isReadOnly);
  const server = new Server(
    { name: 'tend', version: manifest.version },
    { capabilities: { tools: {} }, instructions: role.instructions },
  );
  const pages = new PagedAnswers();
  const contexts = new Map<string, Context>();
  const inTurn = pLimit(1);

  const contextAt = async (place: string): Promise<Context> => {
    const known = contexts.get(place);
    if (known) return known;
    const repo = await openRepo(place);
    const context = createContext(repo.root, { caller: 'agent', isReadOnly, repo: async () => repo });
    contexts.set(place, context);
    return context;
  };
  const respond = (answer: ToolAnswer, lastKeys: string[] = []): CallToolResult =>
    asText(pages.firstPage(envelopeOf(answer), lastKeys), answer.isError);
  const call = async (name: string, args: Record<string, unknown>): Promise<CallToolResult> => {
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool)
      throw new TendError(
        `There is no tool "${name}" here. There are: ${tools.map((known) => known.name).join(', ')}.`,
      );
    if (args[CURSOR]) return asText(pages.pageAt(String(args[CURSOR])));
    const own = await (await contextAt(folder)).repo();
    const worktrees = await listWorktrees(own);
    const { root, args: placed } = worktrees.length > 1 ? placeCall(own, worktrees, args) : { root: own.root, args };
    const answer = await tool.call(await contextAt(root && root !== own.root ? root : folder), placed);
    const doubt = `This was done in ${own.root}. In another worktree, give absolute paths or the argument ${WORKTREE}.`;
    return respond(tool.writes && !root ? { ...answer, gaps: [...(answer.gaps ?? []), doubt] } : answer, tool.lastKeys);
  };
  server.setRequestHandler(ListToolsRequestSchema, async () => {
    const repo = await findRepo(folder);
    const hasWorktrees = repo !== undefined && (await listWorktrees(repo)).length > 1;
    return { tools: tools.map((tool) => describe(tool, hasWorktrees)) };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    // Calls run in the order of their arrival, so that a read sees the write that was sent before it.
    const answer = inTurn(() => call(params.name, params.arguments ?? {})).catch((error: unknown) =>
      respond(failureOf(error)),
    );
    answer.catch((error: unknown) => console.error(error));
    return answer;
  });
  await server.connect(new StdioServerTransport(host().stdin, host().stdout));
}
