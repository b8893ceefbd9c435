import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { temporaryFolder } from './repo.ts';

const STAND_IN = fileURLToPath(new URL('opencode-stand-in.js', import.meta.url));
export const ANSWER = '.tend-task/answer';

/** Puts a stand-in on PATH that plays these runs in turn. */
export function scripted(...runs) {
  const folder = temporaryFolder();
  const script = join(folder, 'runs.json');
  writeFileSync(script, JSON.stringify(runs));
  writeFileSync(join(folder, 'opencode'), `#!/bin/sh\nexec '${process.execPath}' '${STAND_IN}' "$@"\n`, {
    mode: 0o755,
  });
  const calls = () =>
    existsSync(`${script}.log`)
      ? readFileSync(`${script}.log`, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return { env: { PATH: `${folder}:${process.env.PATH}`, SCRIPT: script }, calls };
}

export function withoutOpencode() {
  return {
    PATH: process.env.PATH.split(':')
      .filter((folder) => !existsSync(join(folder, 'opencode')))
      .join(':'),
  };
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Agents with each gap that a careless author leaves. */
export const CARELESS = {
  'opencode.json': JSON.stringify({
    $schema: 'https://opencode.ai/config.json',
    mcp: { tend: { type: 'local', command: ['tend', 'mcp'] } },
    agent: { live: { tools: { 'radkit_*': true } }, ordered: { permission: { bash: { ls: 'allow' } } } },
  }),
  '.opencode/agents/live.md':
    '---\ntools:\n  write: false\n  bash: true\n  tend_*: false\npermission:\n  task:\n    "*": deny\n    notes-reader: allow\n---\n',
  '.opencode/agents/notes-reader.md':
    '---\npermission:\n  edit: deny\n  bash: deny\n  task:\n    "*": deny\n    general: allow\n  skill:\n    gone: allow\n---\n',
  '.opencode/agents/echo.md':
    '---\ndescription: Read-only: it prints\npermission:\n  "*": deny\n  bash:\n    "echo *": allow\n---\n',
  '.opencode/agents/asking-reader.md': '---\npermission:\n  "*": deny\n  edit: ask\n---\n',
  '.opencode/agents/ordered.md': '---\npermission:\n  "*": deny\n  read: allow\n  bash:\n    "*": deny\n---\n',
  '.opencode/agent/team/exact-reader.md':
    '\uFEFF---\r\npermission:\r\n  "*": deny\r\n  bash:\r\n    git status: allow\r\n---\r\n',
  '.opencode/agents/late.md': '\n---\npermission:\n  edit: deny\n---\n',
  '.opencode/skills/good/SKILL.md': '---\nname: Good_One\ndescription: Use when: it helps\n---\nText\n',
  '.opencode/skills/good/references/skill.md': 'Notes\n',
  '.opencode/skills/bare/SKILL.md': '# No front matter\n',
  '.opencode/skills/broken/SKILL.md': '---\nname: broken\ndescription: x\ntags: [\n---\nText\n',
  '.opencode/skills/lower/skill.md': '---\nname: lower\ndescription: x\n---\nText\n',
  '.claude/skills/mute/SKILL.md': '---\nname: mute\n---\nText\n',
};
