import { type ReactElement, useCallback } from 'react';
import { plural } from '../../base/text.ts';
import { Pane } from '../../ui/components/pane.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import type { Scroller } from '../../ui/stores/scroller.ts';
import { type Content, contentOf } from '../../ui/text/content.ts';
import { type Line, span, spread } from '../../ui/text/line.ts';
import { comparisonContent } from '../../ui/text/side-by-side.ts';
import type { Refresh } from './store.ts';

function titleRow({ files, at }: Refresh, nth: number, width: number): Line {
  const { path = '', isAccepted } = files[nth] ?? {};
  const answer = isAccepted ? span('taken', 'good') : span('left out', 'bad');
  return spread(
    [span(`${nth === at ? '›' : ' '} ${path}`, nth === at ? 'title' : 'strong')],
    nth < at ? [answer] : [],
    width,
  );
}

/** Returns the list of all files and then their changes. After an answer, it opens at the next file. */
function refreshContent(refresh: Refresh, at: number, width: number): Content {
  const rows = refresh.files.map((_file, nth) => titleRow(refresh, nth, width));
  let initialTop = 0;
  for (const [nth, file] of refresh.files.entries()) {
    const { header = [], total, rowAt } = comparisonContent(file, width);
    if (nth === at && at > 0) initialTop = rows.length + 1;
    rows.push([], titleRow(refresh, nth, width), header, ...Array.from({ length: total }, (_, index) => rowAt(index)));
  }
  return contentOf(rows, { initialTop });
}

export function RefreshView({ refresh, scroller }: { refresh: Refresh; scroller: Scroller }): ReactElement {
  const { files, at } = refresh;
  const content = useCallback(({ width }: { width: number }) => refreshContent(refresh, at, width), [refresh, at]);
  const leftOut = files.filter(({ isAccepted }) => isAccepted === false).length;
  return (
    <Pane
      title={{ text: files[at]?.path ?? '', suffix: ` · ${at + 1} of ${files.length}`, isPath: true }}
      note={leftOut > 0 ? `${plural(leftOut, 'file')} left out` : undefined}
      hasFocus
    >
      <ScrollView scroller={scroller} content={content} />
    </Pane>
  );
}
