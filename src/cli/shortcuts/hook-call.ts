import { text } from 'node:stream/consumers';
import { answerEvent } from '../../agents/hooks/events.ts';
import { reasonOf } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { parseOrUndefined } from '../../base/json.ts';

/** The plugin for opencode sends its events in Claude Code's format. */
const CLIENTS = ['claude-code', 'opencode'];

/** `tend hook CLIENT`. It returns 0 whatever happens, because Claude Code blocks the tool call on a status of 2. */
export async function hookCall(client = ''): Promise<0> {
  const { stdin, stdout, stderr } = host();
  stderr.on('error', () => {});
  try {
    if (!CLIENTS.includes(client) || stdin.isTTY)
      throw new Error(`give ${CLIENTS.join(' or ')}, and the event on standard input`);
    const answer = await answerEvent(parseOrUndefined(await text(stdin)));
    if (answer) stdout.write(`${JSON.stringify(answer)}\n`);
  } catch (error) {
    stderr.write(`tend hook: ${reasonOf(error)}\n`);
  }
  return 0;
}
