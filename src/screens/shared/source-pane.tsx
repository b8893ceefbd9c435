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
import { CONFLICT_MARKER, interestingLine, readSource, type Source, type SourcePlace, sidesOfLines } from './source.ts';

interface SourcePaneProps extends Omit<PaneProps, 'title'>, SourcePlace {
  repo: Repo;
  file: string | undefined;
  scroller: Scroller;
  titlePrefix?: string;
}

function sourceContent(source: Source, place: SourcePlace, width: number): Content {
  const { lines, code } = source;
  const gutter = String(lines.length).length;
  const sides = sidesOfLines(source, place.edits);
  const rows = wrappedLines(lines, width - gutter - 2);
  return {
    total: rows.total,
    rowAt(row) {
      const { index, part } = rows.placeOf(row);
      const text = lines[index] ?? '';
      const own = CONFLICT_MARKER.test(text) ? span(text, 'bad') : codeSpan(text, code, index);
      const number = part === 0 ? String(index + 1) : '·';
      const side = sides.get(index);
      return [
        span(number.padStart(gutter), 'dim'),
        span(side ? '┃ ' : '  ', side),
        ...rows.partOf(withSyntax([own]), part),
      ];
    },
    initialRow: rows.rowOf(interestingLine(source, place)),
    source: () => lines.join('\n'),
  };
}

/** Shows a file of the work tree, with line numbers and syntax colours. */
export function SourcePane({
  repo,
  file,
  scroller,
  exportName,
  line,
  edits,
  titlePrefix,
  ...pane
}: SourcePaneProps): ReactElement {
  const source = file === undefined ? undefined : readSource(repo, file);
  return (
    <Pane {...pane} title={{ prefix: titlePrefix, text: file ?? 'source', isPath: true }}>
      {source ? (
        <ScrollView
          scroller={scroller}
          content={({ width }) => sourceContent(source, { exportName, line, edits }, width)}
        />
      ) : (
        <Empty text={file ? 'This file is deleted, or cannot be shown.' : 'No file in the work tree has this id.'} />
      )}
    </Pane>
  );
}
