import { type Batch, DeviceError, type SendResult } from './device.ts';
import { COMMIT_QUESTION, DIALECTS, ENTER_CONFIG_MODE, errorIn, linesInEffect } from './platforms.ts';
import type { Reply, Shell } from './shell.ts';

/** Returns the lines that leave configuration mode without committing. */
function exitLines(platform: Batch['platform']): string[] {
  if (!platform) return [];
  return [DIALECTS[platform].hasCandidate ? 'abort' : 'end'];
}

/** Sends a batch line by line, and stops at the first line that the device does not clearly accept. */
export async function sendLines(shell: Shell, { lines, platform }: Batch): Promise<SendResult> {
  const accepted: string[] = [];
  let output = '';
  const sendLine = async (line: string): Promise<Reply> => {
    output += `${shell.prompt}${line}\n`;
    const reply = await shell.send(line);
    output += reply.output;
    return reply;
  };
  const result = (problem?: SendResult['problem']): SendResult => ({
    output,
    applied: linesInEffect(accepted, platform),
    problem,
  });
  /**
   * Sends the lines that leave configuration mode. If the device asks a question, returns it without answering.
   * Stopping early is safe, because disconnecting also discards a candidate configuration.
   */
  const leaveConfigMode = async (steps: string[]): Promise<string | undefined> => {
    for (const step of steps) {
      const reply = await sendLine(step).catch(() => undefined);
      if (!reply || reply.question) return reply?.question;
    }
    return undefined;
  };
  const exit = exitLines(platform);

  for (const line of lines) {
    const reply = await sendLine(line).catch((error: unknown) => {
      if (error instanceof DeviceError) return error;
      throw error;
    });
    if (reply instanceof DeviceError) {
      output += reply.output ?? '';
      return result({ outcome: 'escalation', message: `"${line}" may or may not have run: ${reply.message}` });
    }
    if (reply.question) {
      const another = COMMIT_QUESTION.test(reply.question) ? await leaveConfigMode(['no', ...exit]) : undefined;
      const asked = [reply.question, ...(another ? [another] : [])].map((text) => `"${text}"`).join(', and then ');
      return result({
        outcome: 'escalation',
        message: `at "${line}" the device asked ${asked}. tend never answers yes`,
      });
    }
    const isLockedOut = platform && line === ENTER_CONFIG_MODE && !shell.prompt.includes('(config');
    const error = errorIn(reply.output, platform) ?? (isLockedOut ? reply.output.trim() || shell.prompt : undefined);
    if (error) {
      const details = platform && line === 'commit' ? ['show configuration failed'] : [];
      if (shell.prompt.includes('(config')) await leaveConfigMode([...details, ...exit]);
      return result({ outcome: 'failure', message: `the device answered "${line}" with "${error}"` });
    }
    accepted.push(line);
  }
  return result();
}
