export interface ThreadLine {
  text: string;
  /** The line is not fenced, quoted or indented as code. Only such a line can be a marker or a command. */
  isLive: boolean;
}

/** Removes a byte order mark and converts line endings to LF, because an edit on the web can add CRLF. */
export const normalized = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** Splits a text into lines. `openFence` is the marker that would close a fence that the text leaves open. */
export function readLines(text: string): { lines: ThreadLine[]; openFence: string | undefined } {
  let openFence: string | undefined;
  const lines = normalized(text)
    .split('\n')
    .map((line): ThreadLine => {
      const [, fence, rest = ''] = /^ {0,3}(`{3,}|~{3,})(.*)$/s.exec(line) ?? [];
      const wasFenced = openFence !== undefined;
      if (openFence === undefined) openFence = fence?.startsWith('`') && rest.includes('`') ? undefined : fence;
      else if (fence?.startsWith(openFence) && rest.trim() === '') openFence = undefined;
      return { text: line, isLive: !wasFenced && !openFence && !/^( {4}| {0,3}\t|\s*>)/.test(line) };
    });
  return { lines, openFence };
}

export function withoutInlineCode(line: string): string {
  const parts = line.split(/(`+)/);
  let kept = '';
  for (let at = 0; at < parts.length; at++) {
    const closing = at % 2 === 1 ? parts.indexOf(parts[at] ?? '', at + 1) : -1;
    if (closing < 0) kept += parts[at];
    else at = closing;
  }
  return kept;
}
