import type { OwnTexts } from '../../ia/workflow/device-errors.ts';
import { type Batch, DeviceError, type SendResult } from './device.ts';
import { dialectFor, linesInEffect } from './platforms/index.ts';
import { describeUnknown, judgeReply } from './replies.ts';
import type { Reply, Shell } from './shell.ts';

/** Sends a batch line by line, and stops at the first line that the device does not clearly accept. */
export async function sendLines(shell: Shell, batch: Batch, own: OwnTexts): Promise<SendResult> {
  const dialect = dialectFor(batch);
  const timerLine = dialect?.commit?.line ?? dialect?.enter;
  let isTimerOff = true;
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
    applied: linesInEffect(accepted, dialect),
    problem,
    isTimerOff,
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
  const exit = dialect?.abort ?? [];
  const commit = dialect?.commit;

  for (const line of batch.lines) {
    if (line === timerLine) isTimerOff = false;
    const newName = dialect?.rename.exec(line)?.[1];
    if (newName) shell.expectName(newName);
    const reply = await sendLine(line).catch((error: unknown) => {
      if (error instanceof DeviceError) return error;
      throw error;
    });
    if (reply instanceof DeviceError) {
      output += reply.output ?? '';
      return result({ outcome: 'escalation', message: `"${line}" may or may not have run: ${reply.message}` });
    }
    if (reply.question) {
      const another = commit?.question?.test(reply.question) ? await leaveConfigMode(['no', ...exit]) : undefined;
      const asked = [reply.question, ...(another ? [another] : [])].map((text) => `"${text}"`).join(', and then ');
      return result({
        outcome: 'escalation',
        message: `at "${line}" the device asked ${asked}. tend never answers yes`,
      });
    }
    const isConfiguring = dialect?.configPrompt.test(shell.prompt);
    const isCommit = line === commit?.line;
    const verdict = judgeReply(reply.output, dialect, own);
    const isLockedOut = line === dialect?.enter && !isConfiguring;
    const error = verdict.error ?? (isLockedOut ? reply.output.trim() || shell.prompt : undefined);
    if (error) {
      if (line === timerLine) isTimerOff = true;
      if (isConfiguring) await leaveConfigMode([...(isCommit && commit.explain ? [commit.explain] : []), ...exit]);
      return result({ outcome: 'failure', message: `the device answered "${line}" with "${error}"` });
    }
    // Entering the mode changes nothing, and the prompt shows that it worked.
    const unknown = line === dialect?.enter ? undefined : verdict.unknown;
    if (unknown || (isCommit && commit.success?.test(reply.output) === false)) {
      if (isConfiguring) await leaveConfigMode(exit);
      return result({ outcome: 'escalation', message: describeUnknown(line, unknown) });
    }
    accepted.push(line);
  }
  return result();
}
