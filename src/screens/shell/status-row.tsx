import { Box } from 'ink';
import type { ReactElement } from 'react';
import { describeOperation } from '../../base/git/operation.ts';
import { LineText } from '../../ui/components/line-text.tsx';
import { useDerived } from '../../ui/stores/store.ts';
import { clip, type Line, lineWidth, span } from '../../ui/text/line.ts';
import type { FrameShell } from './frame-shell.ts';

const MIN_SUBJECT_WIDTH = 8;

function statusOf(shell: FrameShell) {
  const ofDialog = shell.queue.dialog?.status?.();
  const notice = ofDialog ?? shell.notice();
  const own = (!ofDialog && shell.screen?.status(notice !== undefined)) || [];
  const { operation } = shell;
  return {
    left: notice ? [...own, span(own.length > 0 ? ' · ' : '', 'dim'), ...notice] : own,
    hasNotice: notice !== undefined,
    remarks: [...(shell.readOnly ? ['read-only'] : []), ...(operation ? [describeOperation(operation)] : [])].join(
      ' · ',
    ),
    /** This is the subject of the commit that git is replaying. */
    subject: operation?.kind === 'merge' ? undefined : operation?.theirs.commit?.subject,
  };
}

/** Shows the screen's status and the notice. What git has stopped in stays at the right, unless a notice needs the room. */
export function StatusRow({ shell, width }: { shell: FrameShell; width: number }): ReactElement {
  const { left, hasNotice, remarks, subject } = useDerived(shell, statusOf);
  const room = width - lineWidth([...left, span(remarks)]) - 3;
  const subjectRoom = room - 4;
  const showsSubject = subject && !hasNotice && subjectRoom >= MIN_SUBJECT_WIDTH;
  const right: Line = [
    ...(showsSubject ? [...clip([span(subject, 'dim')], subjectRoom), span(' · ', 'dim')] : []),
    span(remarks, 'strong'),
  ];
  return (
    <Box height={1} flexShrink={0} paddingLeft={1} justifyContent="space-between">
      <LineText line={left} />
      {remarks && (room > 0 || !hasNotice) && (
        <Box flexShrink={0} paddingX={1}>
          <LineText line={right} />
        </Box>
      )}
    </Box>
  );
}
