// Draws what a terminal emulator shows as SVG, which stays sharp and makes a readable diff.
const [CELL_WIDTH, CELL_HEIGHT, BASELINE, MARGIN] = [9, 18, 14, 10];
const [INK, PAPER] = ['#d8d8d8', '#16161a'];
const BASIC =
  '000000 e05555 3cb86c c8b030 5588e0 b860c8 28b0c8 d8d8d8 808080 f86060 50e088 f0e050 68a0f8 e078e8 48d0e8 ffffff';

function colourOf(number, isRgb) {
  if (isRgb) return `#${number.toString(16).padStart(6, '0')}`;
  if (number < 16) return `#${BASIC.split(' ')[number]}`;
  const levels =
    number >= 232
      ? Array(3).fill(8 + 10 * (number - 232))
      : [36, 6, 1].map((place) => Math.floor((number - 16) / place) % 6).map((step) => step && 55 + 40 * step);
  return `rgb(${levels.join()})`;
}

function styleOf(cell) {
  const ink = cell.isFgDefault() ? INK : colourOf(cell.getFgColor(), cell.isFgRGB());
  const paper = cell.isBgDefault() ? PAPER : colourOf(cell.getBgColor(), cell.isBgRGB());
  const attributes = [
    `fill="${cell.isInverse() ? paper : ink}"`,
    cell.isBold() && 'font-weight="bold"',
    cell.isDim() && 'opacity=".6"',
    cell.isUnderline() && 'text-decoration="underline"',
  ];
  return { attributes: attributes.filter(Boolean).join(' '), background: cell.isInverse() ? ink : paper };
}

/** Splits a line into runs of one style. Spaces end a run, so that no font's widths can shift a column. */
function runsOf(line, columns) {
  const runs = [];
  for (let x = 0; x < columns; x++) {
    const cell = line.getCell(x);
    const text = cell.getChars() || ' '.repeat(cell.getWidth());
    const style = styleOf(cell);
    const last = runs.at(-1);
    const isSameStyle = last?.attributes === style.attributes && last.background === style.background;
    if (isSameStyle && !(last.text.endsWith('  ') && text !== ' '))
      Object.assign(last, { text: last.text + text, end: x + 1 });
    else runs.push({ ...style, text, start: x, end: x + 1 });
  }
  return runs;
}

function runSvg({ attributes, background, text, start, end }, row) {
  const [top, left] = [MARGIN + row * CELL_HEIGHT, MARGIN + start * CELL_WIDTH];
  const words = text.trim();
  const indent = text.length - text.trimStart().length;
  const width = (end - start - (text.length - words.length)) * CELL_WIDTH;
  const escaped = words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const box = `<rect x="${left}" y="${top}" width="${(end - start) * CELL_WIDTH}" height="${CELL_HEIGHT}" fill="${background}"/>`;
  const label = `<text x="${left + indent * CELL_WIDTH}" y="${top + BASELINE}" textLength="${width}" ${attributes}>${escaped}</text>`;
  return (background === PAPER ? '' : box) + (words ? label : '');
}

export function pictureOf(emulator, title) {
  const { cols, rows } = emulator.terminal;
  const size = `width="${cols * CELL_WIDTH + 2 * MARGIN}" height="${rows * CELL_HEIGHT + 2 * MARGIN}"`;
  const lines = emulator.lines().map((line, row) =>
    runsOf(line, cols)
      .map((run) => runSvg(run, row))
      .join(''),
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">`,
    `<title>${title}</title>`,
    `<rect ${size} rx="6" fill="${PAPER}"/>`,
    ...lines,
    '</svg>\n',
  ].join('\n');
}
