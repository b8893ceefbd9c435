import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TEND, temporaryFolder } from './repo.ts';
import { start } from './screen.ts';

/** Presses Tab in a real shell, after `setUp`, for a screen, a command, a flag, a flag's choice and a file. */
export async function expectCompletion(shell, args, setUp) {
  const home = temporaryFolder();
  writeFileSync(join(home, 'tend'), `#!/bin/sh\nexec '${process.execPath}' '${TEND}' "$@"\n`, { mode: 0o755 });
  writeFileSync(join(home, 'router.log'), '');
  const screen = start(shell, args, home, {
    columns: 200,
    env: { LC_ALL: 'C.UTF-8', HOME: home, PATH: `${home}:${process.env.PATH}` },
  });
  screen.send(`${setUp}; echo READY | tr A-Z a-z\r`);
  await screen.sees('ready');
  for (const [typed, rest] of [
    ['tend inb', 'ox'],
    ['tend -C . fault appr', 'ove'],
    ['tend factory build 1 --allow', '-host'],
    ['tend setup --only dr', 'iver'],
    ['tend ia scan rou', 'ter.log'],
  ]) {
    screen.send(`${typed}\t`);
    await screen.sees(typed + rest);
    screen.send('\x15');
  }
}
