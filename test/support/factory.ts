import { writeNote } from './shop.ts';

/** Gives a site two annotated modules and a plan, in which one decision has superseded another. */
export async function annotatedShop(site) {
  const { repo } = site;
  repo.commit({ 'src/total.js': 'export const total = 1;\n', 'src/tax.js': 'export const tax = 1;\n' });
  writeNote(repo, 'src/total.js', {
    summary: 'Adds up a basket.',
    risks: [{ text: 'It is copied to the tills.', scope: 'boundary' }],
  });
  writeNote(repo, 'src/tax.js', { summary: 'Knows the tax rates.' });
  repo.commit({});
  for (const args of [
    ['init', 'Shop'],
    ['add', 'requirement', 'PAY-01', 'Totals are rounded'],
    ['add', 'requirement', 'PAY-02', 'Refunds are possible'],
    ['record', 'decision', 'Use floats', '--rationale', 'Simple'],
    ['record', 'decision', 'Use cents', '--rationale', 'Exact', '--supersedes', 'D-001'],
  ]) {
    const { status, stderr } = repo.tend('plan', ...args);
    if (status !== 0) throw new Error(stderr);
  }
  await site.push({});
  return site;
}
