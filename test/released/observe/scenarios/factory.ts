import { scripted } from '../../../support/opencode.ts';
import { BUILDING, standInSite } from '../../../support/site.ts';

export async function factory(record) {
  const site = await standInSite();
  const runWith =
    (env) =>
    async (command, situation, ...args) =>
      record.result(command, situation, await site.run([...command.split(' '), ...args, '--json'], env));
  const run = runWith({});
  const runFailing = (...args) => runWith(scripted({ error: 'Invalid key' }).env)(...args);
  /** Opens an issue that asks for a plan, and writes the event that the forge would send. */
  const requestPlan = async () => {
    const number = await site.issue('Fix it', { labels: [1] });
    const event = {
      action: 'opened',
      repository: { full_name: site.name },
      sender: { id: 1, login: 'owner' },
      issue: { number },
    };
    site.repo.write({ 'event.json': JSON.stringify(event) });
  };

  await run('factory init', 'a forge', '--forge', 'gitea');
  const issue = await site.issue();
  await run('factory spec', 'no spec', await site.issue(''));
  await runFailing('factory plan', 'the run fails', issue);
  await run('factory plan', 'ok', issue);
  await run('factory spec', 'a spec', issue);
  await runFailing('factory build', 'the run fails', issue, '--allow-host');
  await run('factory build', 'ok', issue, '--allow-host');
  await run('factory show', 'a pull request', issue);
  await run('factory show', 'not a number', 'twelve');

  await requestPlan();
  await run('factory watch', 'a dry run', '--once', '--dry-run');
  await run('factory watch', 'ok', '--once');
  await requestPlan();
  await runFailing('factory watch', 'the run fails', '--once');
  await requestPlan();
  await run('factory event', 'ok', 'event.json');
  await requestPlan();
  await runFailing('factory event', 'the run fails', 'event.json');
  await run('factory event', 'not an event', 'README.md');
  await run('factory list', 'several stages');
  await run('factory cost', 'several runs');
  await revision(record);
}

async function revision(record) {
  const site = await standInSite([BUILDING, { text: 'Done.', write: { 'hello.txt': 'bonjour\n' } }]);
  await site.tend('factory', 'build', await site.issue(), '--allow-host');
  await site.review(2, 'Say it in French.');
  record.result('factory revise', 'ok', await site.run(['factory', 'revise', 1, '--allow-host', '--json']));
}
