import { join } from 'node:path';
import { readText, writeAtomically } from '../base/files.ts';
import type { Repo } from '../base/git/repo.ts';
import { sha256 } from '../base/hash.ts';
import { branchOf, SAMPLE } from '../factory/places.ts';
import { replyOf } from '../factory/runs/replies.ts';
import { reportOf } from '../factory/runs/report.ts';
import type { SampleFile } from '../factory/sample.ts';

const YOU = { id: 1, login: 'you' };
const BOT = { id: 2, login: 'sample-bot' };

/** Adds two made-up issues: one whose spec waits for approval, and one whose pull request waits for review. */
export function addSampleThreads({ stateDir }: Repo, examples: string, now: Date): void {
  const read = (name: string): string => (readText(join(examples, name)) ?? '').trimEnd();
  let id = 0;
  const written = (user: typeof YOU, body: string) => {
    const time = new Date(now.getTime() - (12 - ++id) * 20 * 60_000).toISOString();
    return { id, user, body, html_url: '', issue_url: '', created_at: time, updated_at: time };
  };
  const issue = (number: number, title: string, body: string) => ({
    ...written(YOU, body),
    number,
    title,
    state: 'open',
    labels: [],
  });
  const reply = (text: string, spec: string, pull?: number) => {
    const [input, output] = pull ? [31_200, 1450] : [8400 + 300 * id, 520];
    const cost = (3 * input + 15 * output) / 1e6;
    const record = {
      v: 1,
      trigger: `comment:${id}`,
      phase: pull ? 'build' : 'plan',
      outcome: 'ok',
      model: 'sample/model',
    };
    const usage = { ms: 30 * output, tokens: { input, output }, cost, spec: sha256(spec), pull };
    return written(BOT, replyOf([text], { ...record, ...usage }, pull ? undefined : spec));
  };
  const receiptSpec = read('receipt-spec.md');
  const threads: SampleFile['threads'] = [
    {
      issue: issue(1, 'The receipt cuts off prices', 'With a long product name, the price is missing on paper.'),
      comments: [
        written(YOU, '@agent plan'),
        reply('`receipt()` drops whatever passes the width of the paper.', receiptSpec),
        written(YOU, '@agent build'),
        reply('Built in pull request #2.\n\nLong lines now wrap.', receiptSpec, 2),
      ],
      pull: {
        number: 2,
        head: { ref: branchOf(1), repo_id: 1 },
        body: reportOf(['**Verification passed** in a clean checkout.', '- ✓ `npm test` passed (4 s)']),
      },
      checks: [{ context: 'ci/test', status: 'success' }],
    },
    {
      issue: issue(3, 'Free shipping for large orders', 'Orders of about 50.00 should ship free.'),
      comments: [
        written(YOU, '@agent plan'),
        reply('There is no shipping yet, so I would add it beside `total()`. Do coupons count?', read('first-spec.md')),
        written(YOU, '@agent plan Yes, count after coupons. Exactly 50.00 is free too.'),
        reply('Changed both. The receipt needs the line as well.', read('second-spec.md')),
      ],
    },
    {
      issue: { ...issue(2, 'Wrap long lines on the receipt', ''), pull_request: {} },
      comments: [],
      diff: read('receipt.diff'),
    },
  ];
  writeAtomically(join(stateDir, SAMPLE), JSON.stringify({ bot: BOT, writers: [YOU], threads } satisfies SampleFile));
}
