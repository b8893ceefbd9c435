import type { ReactElement } from 'react';
import type { Repo } from '../../base/git/repo.ts';
import { Pane, type PaneProps } from '../../ui/components/pane.tsx';
import { ScrollView } from '../../ui/components/scroll-view.tsx';
import { Empty } from '../../ui/components/states.tsx';
import type { Scroller } from '../../ui/stores/scroller.ts';
import { codeSpan, withSyntax } from '../../ui/syntax/highlighter.ts';
import type { Content } from '../../ui/text/content.ts';
import { span } from '../../ui/text/line.ts';
import { CONFLICT_MARKER, interestingLine, readSource, type Source } from './source.ts';

interface SourcePaneProps extends Omit<PaneProps, 'title'> {
  repo: Repo;
  file: string | undefined;
  scroller: Scroller;
  /** The pane opens at the export of this name. */
  exportName?: string;
  titlePrefix?: string;
}

function sourceContent(source: Source, exportName: string | undefined): Content {
  const { lines, code } = source;
  const gutter = String(lines.length).length;
  return {
    total: lines.length,
    rowAt(index) {
      const text = lines[index] ?? '';
      const own = CONFLICT_MARKER.test(text) ? span(text, 'bad') : codeSpan(text, code, index);
      return withSyntax([span(`${String(index + 1).padStart(gutter)}  `, 'dim'), own]);
    },
    initialRow: interestingLine(source, exportName),
    source: () => lines.join('\n'),
  };
}

/** Shows a file of the work tree, with line numbers and syntax colours. */
export function SourcePane({ repo, file, scroller, exportName, titlePrefix, ...pane }: SourcePaneProps): ReactElement {
  const source = file === undefined ? undefined : readSource(repo, file);
  return (
    <Pane {...pane} title={{ prefix: titlePrefix, text: file ?? 'source', isPath: true }}>
      {source ? (
        <ScrollView scroller={scroller} content={() => sourceContent(source, exportName)} />
      ) : (
        <Empty text={file ? 'This file is deleted, or cannot be shown.' : 'No file in the work tree has this id.'} />
      )}
    </Pane>
  );
}
