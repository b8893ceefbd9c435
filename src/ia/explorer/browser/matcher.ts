const LIMIT_MS = 1000;
const WORKER =
  'onmessage = ({ data: [source, lines] }) => postMessage(lines.some((line) => new RegExp(source, "i").test(line)))';

const script = URL.createObjectURL(new Blob([WORKER], { type: 'text/javascript' }));
let worker: Worker | undefined;
let turn: Promise<unknown> = Promise.resolve();

/**
 * Returns whether the pattern matches one of the lines, or undefined if it times out. It runs in a worker, because a
 * worker can be stopped and the page cannot.
 */
export function matchesAny(source: string, lines: string[]): Promise<boolean | undefined> {
  const ask = (): Promise<boolean | undefined> =>
    new Promise((resolve) => {
      worker ??= new Worker(script);
      const timer = setTimeout(() => {
        worker?.terminate();
        worker = undefined;
        resolve(undefined);
      }, LIMIT_MS);
      worker.onmessage = ({ data }: MessageEvent<boolean>) => {
        clearTimeout(timer);
        resolve(data);
      };
      worker.postMessage([source, lines]);
    });
  const answer = turn.then(ask);
  turn = answer;
  return answer;
}
