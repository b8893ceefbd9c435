// Runs the tests that need real programs, and installs those that are missing.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const isOnPath = (program) => spawnSync('sh', ['-c', 'command -v "$1"', 'sh', program]).status === 0;
const PACKAGES = {
  chromium: Boolean(process.env.CHROMIUM) || isOnPath('chromium'),
  fish: isOnPath('fish'),
  zsh: isOnPath('zsh'),
  frr: existsSync('/usr/lib/frr/bgpd'),
  iproute2: isOnPath('ip'),
  // opencode would download it.
  ripgrep: existsSync('/usr/bin/rg'),
  'openssh-server': existsSync('/usr/sbin/sshd'),
  rsyslog: existsSync('/usr/sbin/rsyslogd'),
  prometheus: isOnPath('promtool'),
  'prometheus-alertmanager': isOnPath('prometheus-alertmanager'),
  'prometheus-frr-exporter': isOnPath('prometheus-frr-exporter'),
};
const OPENCODE = { spec: 'opencode-ai@1.19.5', folder: resolve('node_modules/.cache/opencode') };
const CLAUDE = { spec: '@anthropic-ai/claude-code@2.1.358', folder: resolve('node_modules/.cache/claude-code') };
const GITEA = { spec: 'gitea=1.25.5', folder: resolve('node_modules/.cache/gitea') };
// Debian's git is too old for reftables.
const GIT = { spec: 'git>=2.45', folder: resolve('node_modules/.cache/git') };
const missing = Object.keys(PACKAGES).filter((name) => !PACKAGES[name]);

console.error(`These tests need root on Debian or Ubuntu.
They install with apt-get, and leave installed: ${missing.join(', ') || 'nothing, since all is here'}.
They install ${OPENCODE.spec} and ${CLAUDE.spec} with npm,
and ${GITEA.spec} and ${GIT.spec} from conda-forge with micromamba, under node_modules/.cache/.
They make network namespaces, two FRR routers, an SSH server and monitoring servers inside them, and temporary user accounts,
all named tend*, and remove them afterwards. This machine's own network is not touched.\n`);
if (process.getuid?.() !== 0) {
  console.error('Not root, so nothing was done.');
  process.exit(2);
}

function run(program, ...args) {
  const { status } = spawnSync(program, args, {
    stdio: 'inherit',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
  if (status !== 0) process.exit(status ?? 1);
}

if (missing.length > 0) {
  run('apt-get', 'update', '-qq');
  run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...missing);
}
run(process.execPath, 'scripts/install.js', '.', 'test/terminal');
process.env.TEND_TEST_OPENCODE ??= `${OPENCODE.folder}/node_modules/.bin/opencode`;
if (!existsSync(process.env.TEND_TEST_OPENCODE))
  run('npm', 'install', '--prefix', OPENCODE.folder, '--no-audit', '--no-fund', OPENCODE.spec);
process.env.TEND_TEST_CLAUDE ??= `${CLAUDE.folder}/node_modules/.bin/claude`;
if (!existsSync(process.env.TEND_TEST_CLAUDE))
  run('npm', 'install', '--prefix', CLAUDE.folder, '--no-audit', '--no-fund', CLAUDE.spec);
for (const [name, { spec, folder }] of Object.entries({ gitea: GITEA, git: GIT })) {
  const variable = `TEND_TEST_${name.toUpperCase()}`;
  process.env[variable] ??= `${folder}/bin/${name}`;
  if (existsSync(process.env[variable])) continue;
  if (!isOnPath('micromamba')) console.error(`Install micromamba, or name a ${name} program in ${variable}.`);
  run('micromamba', 'create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', spec);
}
run(process.execPath, 'scripts/build.js');
run(process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--mode', 'real', ...process.argv.slice(2));
