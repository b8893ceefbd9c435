import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from './waiting.ts';

const NOBODY = 65_534;
const SCOPES = { owner: 'all', bot: 'write:repository,write:issue', reader: 'write:repository,write:issue' };

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real Gitea on loopback, which calls nothing outside, with three accounts. It refuses to run as root. */
export async function startGitea() {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'tend-gitea-')), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const sections = {
    server: { HTTP_ADDR: '127.0.0.1', HTTP_PORT: port, ROOT_URL: url, OFFLINE_MODE: true, DISABLE_SSH: true },
    database: { DB_TYPE: 'sqlite3', PATH: `${folder}/data/gitea.db`, SQLITE_JOURNAL_MODE: 'WAL' },
    security: { INSTALL_LOCK: true },
    'cron.update_checker': { ENABLED: false },
    mirror: { ENABLED: false },
    webhook: { ALLOWED_HOST_LIST: 'loopback' },
    log: { LEVEL: 'Error' },
  };
  const lines = Object.entries(sections).flatMap(([name, keys]) => [
    `[${name}]`,
    ...Object.entries(keys).map((pair) => pair.join(' = ')),
  ]);
  writeFileSync(join(folder, 'app.ini'), [`WORK_PATH = ${folder}`, ...lines, ''].join('\n'));
  mkdirSync(join(folder, 'data'));
  // The checkout may lie where that account cannot reach it.
  const program = join(folder, 'gitea');
  cpSync(process.env.TEND_TEST_GITEA, program, { dereference: true });
  spawnSync('chown', ['-R', `${NOBODY}:${NOBODY}`, folder]);
  const how = { uid: NOBODY, gid: NOBODY, cwd: folder, env: { PATH: '/usr/bin:/bin', USER: 'nobody', HOME: folder } };
  const gitea = (...args) => {
    const { status, stdout, stderr } = spawnSync(program, ['-c', `${folder}/app.ini`, ...args], {
      ...how,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stdout + stderr);
    return stdout.trim();
  };
  const token = (user, scopes) =>
    gitea('admin', 'user', 'generate-access-token', '-u', user, '-t', scopes, '--scopes', scopes, '--raw');
  gitea('migrate');
  for (const name of Object.keys(SCOPES))
    gitea(
      'admin',
      'user',
      'create',
      '--username',
      name,
      '--random-password',
      '--email',
      `${name}@example.test`,
      '--must-change-password=false',
    );
  const tokens = Object.fromEntries(Object.entries(SCOPES).map(([user, scopes]) => [user, token(user, scopes)]));
  const server = spawn(program, ['-c', `${folder}/app.ini`, 'web'], { ...how, stdio: 'ignore' });
  await eventually(() => fetch(`${url}/api/healthz`));
  const stop = async () => {
    server.kill('SIGKILL');
    await once(server, 'close');
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  return { url, tokens, token, stop };
}
