import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Tests see none of the developer's git settings, editor, colours, proxies or credentials, even when a git hook starts them.
for (const name of Object.keys(process.env)) {
  if (
    /^(HTTPS?|NO)_PROXY$/i.test(name) ||
    /^(GIT|REPOVINE|WEBEX|WEBHOOK|RADKIT|REMEDIATION|INGEST|SSH_AUTH|OPENCODE|TEND_(DEVICE|FORGE|BOT|IN))_|^(LOG_LEVEL|VISUAL|EDITOR|NO_COLOR|FORCE_COLOR|NODE_EXTRA_CA_CERTS)$/.test(
      name,
    )
  )
    delete process.env[name];
}
Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  XDG_CONFIG_HOME: join(tmpdir(), 'tend-tests-have-no-settings'),
  TZ: 'UTC',
  LC_ALL: 'C',
});
