/** This says how many rows a pane needs to show everything, and how few it can do with. Both count its borders. */
export interface RowNeed {
  needed: number;
  least: number;
}

/**
 * Shares rows among stacked panes. Each gets what it needs, as far as the rows go, and those that are cut off share the rest
 * evenly. Rows that nobody needs go to the pane at `spareTo`.
 */
export function shareRows(total: number, needs: RowNeed[], spareTo = needs.length - 1): number[] {
  const heights = needs.map(({ least }) => least);
  let spare = total - heights.reduce((sum, height) => sum + height, 0);
  const change = (index: number, rows: number): void => {
    heights[index] = (heights[index] ?? 0) + rows;
    spare -= rows;
  };
  while (spare < 0) change(heights.indexOf(Math.max(...heights)), -1);
  while (spare > 0) {
    const cutOff = heights.map((height, index) => (height < (needs[index]?.needed ?? 0) ? height : Infinity));
    const shortest = Math.min(...cutOff);
    if (shortest === Infinity) change(spareTo, spare);
    else change(cutOff.indexOf(shortest), 1);
  }
  return heights;
}
