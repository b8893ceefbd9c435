import { attemptAsync, TendError } from '../base/errors.ts';
import { type InboxItem, MAX_DETAILS } from '../base/inbox-item.ts';
import { plural } from '../base/text.ts';
import { Board } from './board.ts';
import { connectToRead, NO_FORGE, type RepoLocation, withKnownBot } from './connection.ts';
import { type IssueStatus, waitsForPerson } from './issue-status.ts';
import { readSample, type Sample } from './sample.ts';

const MAX_SEPARATE_ITEMS = 10;
const STAGE_TITLES: Partial<Record<IssueStatus['stage'], string>> = {
  review: 'Pull request to review',
  spec: 'Spec to approve',
  stopped: 'Stopped',
};

export interface FactorySnapshot {
  /** The board is undefined until the forge has answered. */
  board: Board | undefined;
  sample: Sample | undefined;
  isSample: boolean;
  /** These are the latest statuses that could be read. */
  statuses: IssueStatus[];
  /** This says why there are no statuses, or why they are out of date. */
  problem: TendError | undefined;
  waiting: number;
  items: InboxItem[];
}

function itemsOf(waiting: IssueStatus[], isSample: boolean): InboxItem[] {
  const item = (title: string, command: string, details: string[], [first]: IssueStatus[]): InboxItem => ({
    system: 'factory',
    title: isSample ? `Sample · ${title}` : title,
    urgency: isSample ? 'low' : 'normal',
    command,
    details,
    destination: { to: 'factory', issue: first?.thread.issue.number },
  });
  const nameOf = ({ stage, problems, thread: { issue } }: IssueStatus): string =>
    `${stage === 'review' && problems.length > 0 ? 'Pull request needs work' : STAGE_TITLES[stage]}: #${issue.number} ${issue.title}`;
  const rest = waiting.slice(MAX_SEPARATE_ITEMS);
  return [
    ...waiting
      .slice(0, MAX_SEPARATE_ITEMS)
      .map((each) =>
        item(
          nameOf(each),
          `tend factory show ${each.thread.issue.number}`,
          [each.summary, each.thread.issue.html_url],
          [each],
        ),
      ),
    ...(rest.length > 0
      ? [
          item(
            `${plural(rest.length, 'more issue waits', 'more issues wait')}`,
            'tend factory',
            rest.slice(0, MAX_DETAILS).map(nameOf),
            rest,
          ),
        ]
      : []),
  ];
}

/** Reads the factory's issues. It returns `previous` itself if nothing has changed. */
export async function readFactory(
  place: RepoLocation,
  previous?: FactorySnapshot,
  covers?: 'open',
): Promise<FactorySnapshot> {
  let board = previous?.board;
  const read = async (): Promise<IssueStatus[]> => {
    board ??= new Board(withKnownBot(await connectToRead(place)), covers);
    return board.update();
  };
  const found = await attemptAsync(read());
  const problem = found instanceof TendError ? found : undefined;
  const hasNoForge = problem?.rule === NO_FORGE;
  const sample = hasNoForge && place.repo ? (previous?.sample ?? readSample(place.repo)) : undefined;
  const standings = found instanceof TendError ? (sample?.statuses ?? previous?.statuses ?? []) : found;
  if (
    previous &&
    previous.board === board &&
    previous.problem?.message === problem?.message &&
    previous.statuses.length === standings.length &&
    standings.every((each, at) => each === previous.statuses[at])
  )
    return previous;
  const waiting = standings.filter(waitsForPerson);
  const problemItems: InboxItem[] =
    problem && !hasNoForge
      ? [
          {
            system: 'factory',
            title: 'The forge cannot be read',
            urgency: 'low',
            command: 'tend doctor',
            details: [problem.message],
            destination: { to: 'factory' },
          },
        ]
      : [];
  const isSample = sample !== undefined;
  return {
    board,
    sample,
    isSample,
    statuses: standings,
    problem,
    waiting: waiting.length,
    items: [...itemsOf(waiting, isSample), ...problemItems],
  };
}
