import pLimit from 'p-limit';
import { attemptAsync, type TendError } from '../../base/errors.ts';
import type { Repo } from '../../base/git/repo.ts';
import { branchesToCompare, forecast } from '../../workspace/forecast.ts';
import { type PairItem, pairItem } from './items.ts';

/** Agents commit in their worktrees while the person looks, so the branches are looked up again this often. */
const RECHECK_MS = 5000;

/** Holds the forecast. It is made again only when one of its branches has moved. */
export class ForecastList {
  items: PairItem[] = [];
  problem: TendError | undefined;
  /** With no names, the branches are those of all worktrees. */
  names: string[] = [];
  hasLoaded = false;
  private tips = '';
  private checkedAt = -Infinity;
  private readonly inTurn = pLimit(1);

  get isDue(): boolean {
    return performance.now() - this.checkedAt > RECHECK_MS;
  }

  /** Returns whether anything has changed. Loads never overlap, so an older one cannot replace a newer. */
  load(repo: Repo): Promise<boolean> {
    this.checkedAt = Infinity;
    const read = async (): Promise<boolean> => {
      const before = [this.tips, this.problem?.message, this.hasLoaded].join();
      this.problem = await attemptAsync(this.read(repo));
      if (this.problem) Object.assign(this, { items: [], tips: '' });
      this.hasLoaded = true;
      this.checkedAt = performance.now();
      return before !== [this.tips, this.problem?.message, this.hasLoaded].join();
    };
    return this.inTurn(read);
  }

  private async read(repo: Repo): Promise<undefined> {
    const branches = await branchesToCompare(repo, this.names);
    const tips = branches.map(({ name, commit }) => `${name} ${commit.id}`).join();
    const known = this.items.map(({ pair }) => pair);
    if (tips !== this.tips) this.items = (await forecast(repo, branches, known)).map(pairItem);
    this.tips = tips;
    return undefined;
  }
}
