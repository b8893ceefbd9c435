// Jujutsu writes a conflict as a series of terms. `+++++++` starts a side and `-------` a base. `%%%%%%%` starts a diff that
// holds one of each, and whose heading may go on in a line of backslashes.

const TERM = /^([%+\\-])\1{6,}(?: |$)/;

export interface NumberedLine {
  text: string;
  number: number;
}

export const startsJjTerm = (line = ''): boolean => /^([%+])\1{6,}(?: |$)/.test(line);

/** Reads the lines between `<<<<<<<` and `>>>>>>>`. A conflict between two commits has two sides and one base. */
export function readJjConflict(lines: NumberedLine[]): { sides: NumberedLine[][]; bases: NumberedLine[][] } {
  const sides: NumberedLine[][] = [];
  const bases: NumberedLine[][] = [];
  let term = '';
  for (const line of lines) {
    const sign = TERM.exec(line.text)?.[1];
    if (sign === '\\') continue;
    if (sign) {
      term = sign;
      if (sign !== '-') sides.push([]);
      if (sign !== '+') bases.push([]);
      continue;
    }
    const belongsTo = term === '%' ? line.text.charAt(0) : term;
    const content = term === '%' ? { ...line, text: line.text.slice(1) } : line;
    if (belongsTo !== '-') sides.at(-1)?.push(content);
    if (belongsTo !== '+') bases.at(-1)?.push(content);
  }
  return { sides, bases };
}
