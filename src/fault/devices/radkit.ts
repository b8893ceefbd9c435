import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { CallToolResultSchema, type Tool } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../../package.json' with { type: 'json' };
import { reasonOf } from '../../base/errors.ts';
import { proxiedFetch } from '../../base/http.ts';
import { isObject, own, parseOrUndefined } from '../../base/json.ts';
import { LONGEST_TIMER_MS, timeoutSignal } from '../../base/timers.ts';
import { errorIn, type OwnTexts } from '../../ia/workflow/device-errors.ts';
import { type Batch, type Device, DeviceError, type SendResult } from './device.ts';
import { dialectFor, linesInEffect, requireTypable } from './platforms/index.ts';
import { checkedOutput, describeUnknown, judgeReply, PAGER, PROMPT, QUESTION } from './replies.ts';

const TOOLS = ['exec_cli_commands_in_device', 'exec_command'];
const TRUNCATION_MARK = '[OUTPUT TRUNCATED';

export interface Radkit {
  url: string;
  timeoutMs: number;
}

/** Builds the tool's arguments. Servers name them differently, so the names come from the tool's own schema. */
function argumentsFor({ name, inputSchema }: Tool, device: string, commands: string[]): Record<string, unknown> {
  requireTypable(commands);
  const firstKnown = (...names: string[]): string | undefined =>
    names.find((key) => key in (inputSchema.properties ?? {}));
  const target = firstKnown('target_device', 'device_name');
  const lines = firstKnown('cli_commands', 'commands');
  if (!target || !lines) throw new DeviceError(`RADKit's ${name} takes no device name and commands`);
  return { [target]: device, [lines]: commands, ...(firstKnown('max_lines') && { max_lines: 0 }) };
}

/** Returns the output as plain text. `exec_command` answers in JSON, which is converted to the other tool's format. */
function outputOf(texts: string[]): string {
  const results = texts.flatMap((text) => parseOrUndefined(text) ?? null);
  if (results.length === 0 || !results.every((result) => isObject(result) && 'output' in result && 'status' in result))
    return texts.join('\n');
  const sections = results.map((result) => {
    const [command, output, status, isTruncated] = ['command', 'output', 'status', 'truncated'].map((key) =>
      own(result, key),
    );
    const missingOutput = typeof output === 'string' ? undefined : 'no output';
    const problem = status === 'SUCCESS' ? missingOutput : status;
    const lines = [
      ...(problem === undefined ? [] : [`% RADKit reports ${problem}`]),
      output,
      ...(isTruncated ? [TRUNCATION_MARK] : []),
    ];
    return (results.length > 1 ? [`# Command: ${command}`, ...lines] : lines).join('\n');
  });
  return sections.join('\n\n');
}

/**
 * Removes the echoed command and the final prompt, which some servers include. The echo would match any pattern that
 * the command itself contains.
 */
function withoutEcho(output: string, command = ''): string {
  const [first = '', ...rest] = output.trim().split('\n');
  const echo = first.trimEnd();
  const typed = command.trim();
  if (!echo.endsWith(typed) || !PROMPT.test(echo.slice(0, -typed.length))) return output;
  return (PROMPT.test(rest.at(-1) ?? '') ? rest.slice(0, -1) : rest).map((line) => `${line}\n`).join('');
}

function requireComplete(command: string, output: string): string {
  const last = output.trimEnd().split('\n').at(-1)?.slice(-300).trim() ?? '';
  if (output.includes(TRUNCATION_MARK)) throw new DeviceError(`RADKit cut the output of "${command}"`, { output });
  if (PAGER.test(last) || QUESTION.test(last))
    throw new DeviceError(`the output of "${command}" stops at "${last}"`, { output });
  return output;
}

export async function withRadkit<Result>(
  { url, timeoutMs: timeout }: Radkit,
  work: (client: Client, tool: Tool) => Promise<Result>,
): Promise<Result> {
  const client = new Client({ name: 'tend', version: manifest.version });
  const connect = async (): Promise<Tool[]> => {
    const address = new URL(url);
    const Transport = /\/sse\/?$/.test(address.pathname) ? SSEClientTransport : StreamableHTTPClientTransport;
    await client.connect(new Transport(address, { fetch: proxiedFetch }), { timeout });
    return (await client.listTools({}, { timeout })).tools;
  };
  try {
    const tools = await connect().catch((error: unknown) => {
      throw new DeviceError(`cannot reach RADKit at RADKIT_MCP_URL: ${reasonOf(error)}`, { isTransient: true });
    });
    const tool = TOOLS.map((wanted) => tools.find(({ name }) => name.endsWith(wanted))).find(Boolean);
    if (!tool) throw new DeviceError(`the server at RADKIT_MCP_URL has no ${TOOLS.join(' or ')}`);
    return await work(client, tool);
  } finally {
    await client.close();
  }
}

/**
 * Returns the output of each line that RADKit reports on. It keeps results by their command, so equal lines share one.
 */
function sectionsOf(output: string, lines: string[]): string[] {
  const [, ...parts] = output.split(/^# Command: (.*)\n?/m);
  const labels = parts.filter((_part, at) => at % 2 === 0).map((label) => label.trim());
  const sections = parts.filter((_part, at) => at % 2 === 1);
  const places = lines.map((line) => labels.indexOf(line.trim()));
  const isShared = sections.length < lines.length && !places.includes(-1);
  return isShared ? places.map((at) => sections[at] ?? '') : sections;
}

/**
 * Works out which lines of a batch were applied. RADKit runs every line even after an error, so each is judged
 * separately.
 */
function verdictOf(batch: Batch, output: string, texts: OwnTexts): SendResult {
  const { lines } = batch;
  const dialect = dialectFor(batch);
  const labelledSections = sectionsOf(output, lines);
  const sections = (labelledSections.length > 0 ? labelledSections : [output]).map((section, at) =>
    withoutEcho(section, lines[at]),
  );
  const verdicts = sections.map((section) =>
    judgeReply(section, labelledSections.length > 0 ? dialect : undefined, texts),
  );
  const errors = verdicts.map(({ error }, at) => error ?? /^% RADKit reports .*/m.exec(sections[at] ?? '')?.[0]);
  const unknownAt = verdicts.findIndex(({ unknown }) => unknown);
  const isByLine = sections.length === lines.length;
  const anywhere = output.split('\n').find((line) => errorIn(line, texts));
  const question = output.split('\n').find((line) => QUESTION.test(line));
  const error = errors.find(Boolean) ?? (isByLine ? undefined : anywhere);
  const uncertainty = [
    question && `the device asked "${question.trim()}"`,
    output.includes(TRUNCATION_MARK) && 'RADKit cut the output',
    labelledSections.length > 0 &&
      labelledSections.length < lines.length &&
      `RADKit reports on ${labelledSections.length} of ${lines.length} lines`,
    unknownAt >= 0 && describeUnknown(lines[unknownAt] ?? '', verdicts[unknownAt]?.unknown),
  ].find(Boolean);
  if (uncertainty && !(error && unknownAt >= 0))
    return {
      output,
      applied: [],
      problem: {
        outcome: 'escalation',
        message: `the outcome is unknown: ${error ? `the device answered "${error}", and ` : ''}${uncertainty}`,
      },
    };
  if (!error) return { output, applied: linesInEffect(lines, dialect) };
  const message = isByLine
    ? `the device answered "${lines[errors.indexOf(error)]}" with "${error}"`
    : `the device answered "${error}", and RADKit does not say to which line, so others may have been applied`;
  const accepted = isByLine ? lines.filter((_line, at) => !errors[at]) : [];
  return { output, applied: linesInEffect(accepted, dialect), problem: { outcome: 'failure', message } };
}

export function radkitDevice(radkit: Radkit, name: string, texts: OwnTexts): Device {
  const call = async (client: Client, tool: string, args: Record<string, unknown>): Promise<string> => {
    const answer = await client
      .callTool({ name: tool, arguments: args }, undefined, {
        signal: timeoutSignal(radkit.timeoutMs),
        timeout: LONGEST_TIMER_MS,
      })
      .catch((error: unknown) => {
        throw new DeviceError(`RADKit gave no answer: ${reasonOf(error)}`, { isTransient: true });
      });
    const { content, isError } = CallToolResultSchema.parse(answer);
    const parts = content.flatMap((item) => (item.type === 'text' ? item.text : []));
    if (isError) throw new DeviceError(`RADKit answered "${parts.join(' ').slice(0, 300)}"`, { isTransient: true });
    return outputOf(parts).replaceAll('\r\n', '\n');
  };
  return {
    read: (command, mayBegin) =>
      withRadkit(radkit, async (client, tool) => {
        mayBegin?.();
        const output = await call(client, tool.name, argumentsFor(tool, name, [command]));
        return checkedOutput(command, requireComplete(command, withoutEcho(output, command)), texts);
      }),
    send: (batch, mayBegin) =>
      withRadkit(radkit, (client, tool) => {
        const args = argumentsFor(tool, name, batch.lines);
        mayBegin();
        return call(client, tool.name, args).then(
          (output) => verdictOf(batch, output, texts),
          (error: unknown): SendResult => {
            const message = `the batch may or may not have run: ${reasonOf(error)}`;
            return { output: '', applied: [], problem: { outcome: 'escalation', message } };
          },
        );
      }),
  };
}
