import { orProblem, TendError } from '../base/errors.ts';
import { type InboxItem, LISTED } from '../base/inbox-item.ts';
import { plural } from '../base/text.ts';
import { Board } from './board.ts';
import { connectToRead, NO_FORGE, type Place, withKnownBot } from './connection.ts';
import { readSample, type Sample } from './sample.ts';
import { type Standing, waitsForPerson } from './standing.ts';

const MAX_SEPARATE_ITEMS = 10;
const STAGE_TITLES: Partial<Record<Standing['stage'], string>> = {
  review: 'Pull request to review',
  spec: 'Spec to approve',
  stopped: 'Stopped',
};

export interface FactoryReading {
  /** The board is undefined until the forge has answered. */
  board: Board | undefined;
  sample: Sample | undefined;
  isSample: boolean;
  /** These are the latest statuses that could be read. */
  standings: Standing[];
  /** This says why there are no statuses, or why they are out of date. */
  problem: TendError | undefined;
  waiting: number;
  items: InboxItem[];
}

function itemsOf(waiting: Standing[], isSample: boolean): InboxItem[] {
  const item = (title: string, command: string, details: string[], [first]: Standing[]): InboxItem => ({
    system: 'factory',
    title: isSample ? `Sample · ${title}` : title,
    urgency: isSample ? 'low' : 'normal',
    command,
    details,
    destination: { to: 'factory', issue: first?.thread.issue.number },
  });
  const nameOf = ({ stage, thread: { issue } }: Standing): string =>
    `${STAGE_TITLES[stage]}: #${issue.number} ${issue.title}`;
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
            rest.slice(0, LISTED).map(nameOf),
            rest,
          ),
        ]
      : []),
  ];
}

/** Reads the factory's issues. It returns `previous` itself if nothing has changed. */
export async function readFactory(place: Place, previous?: FactoryReading, covers?: 'open'): Promise<FactoryReading> {
  let board = previous?.board;
  const read = async (): Promise<Standing[]> => {
    board ??= new Board(withKnownBot(await connectToRead(place)), covers);
    return board.update();
  };
  const found = await orProblem(read());
  const problem = found instanceof TendError ? found : undefined;
  const hasNoForge = problem?.rule === NO_FORGE;
  const sample = hasNoForge && place.repo ? (previous?.sample ?? readSample(place.repo)) : undefined;
  const standings = found instanceof TendError ? (sample?.standings ?? previous?.standings ?? []) : found;
  if (
    previous &&
    previous.board === board &&
    previous.problem?.message === problem?.message &&
    previous.standings.length === standings.length &&
    standings.every((each, at) => each === previous.standings[at])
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
    standings,
    problem,
    waiting: waiting.length,
    items: [...itemsOf(waiting, isSample), ...problemItems],
  };
}
