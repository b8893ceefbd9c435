import type { ReactElement } from 'react';
import type { Repo } from '../../base/git/repo.ts';
import { Pane, type PaneProps } from '../../ui/components/pane.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import { Empty } from '../../ui/components/states.tsx';
import type { Scroller } from '../../ui/stores/scroller.ts';
import { codeSpan, withSyntax } from '../../ui/syntax/highlighter.ts';
import type { Content } from '../../ui/text/content.ts';
import { span } from '../../ui/text/line.ts';
import { wrappedLines } from '../../ui/text/wrapped-lines.ts';
import { CONFLICT_MARKER, interestingLine, readSource, type Source } from './source.ts';

interface SourcePaneProps extends Omit<PaneProps, 'title'> {
  repo: Repo;
  file: string | undefined;
  scroller: Scroller;
  /** The pane opens at the export of this name. */
  exportName?: string;
  titlePrefix?: string;
}

function sourceContent(source: Source, exportName: string | undefined, width: number): Content {
  const { lines, code } = source;
  const gutter = String(lines.length).length;
  const rows = wrappedLines(lines, width - gutter - 2);
  return {
    total: rows.total,
    rowAt(row) {
      const { index, part } = rows.placeOf(row);
      const text = lines[index] ?? '';
      const own = CONFLICT_MARKER.test(text) ? span(text, 'bad') : codeSpan(text, code, index);
      const number = part === 0 ? String(index + 1) : '·';
      return [span(`${number.padStart(gutter)}  `, 'dim'), ...rows.partOf(withSyntax([own]), part)];
    },
    initialRow: rows.rowOf(interestingLine(source, exportName)),
    source: () => lines.join('\n'),
  };
}

/** Shows a file of the work tree, with line numbers and syntax colours. */
export function SourcePane({ repo, file, scroller, exportName, titlePrefix, ...pane }: SourcePaneProps): ReactElement {
  const source = file === undefined ? undefined : readSource(repo, file);
  return (
    <Pane {...pane} title={{ prefix: titlePrefix, text: file ?? 'source', isPath: true }}>
      {source ? (
        <ScrollView scroller={scroller} content={({ width }) => sourceContent(source, exportName, width)} />
      ) : (
        <Empty text={file ? 'This file is deleted, or cannot be shown.' : 'No file in the work tree has this id.'} />
      )}
    </Pane>
  );
}
