const OPENING = /^---[ \t]*\n/;
const CLOSING = /^---[ \t]*(\n|$)/m;

/** The position of a Markdown file's front matter, as offsets in its text. */
export interface FrontMatterRange {
  /** The YAML between the two lines of dashes runs from `start` up to `end`. */
  start: number;
  end: number;
  bodyStart: number;
}

/** Finds the front matter, which counts only from the first line. The text must have LF line endings and no BOM. */
export function findFrontMatter(text: string): FrontMatterRange | undefined {
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  const closing = CLOSING.exec(text.slice(start));
  if (!closing) return undefined;
  const end = start + closing.index;
  return { start, end, bodyStart: end + closing[0].length };
}

/** Splits a text into its front matter, with both lines of dashes, and the rest. The first is empty if there is none. */
export function splitFrontMatter(text: string): { frontMatter: string; body: string } {
  const bodyStart = findFrontMatter(text)?.bodyStart ?? 0;
  return { frontMatter: text.slice(0, bodyStart), body: text.slice(bodyStart) };
}
