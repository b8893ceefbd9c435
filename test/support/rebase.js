import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// A rebase that stops three times. A story finishes it in tend, and a benchmark counts the same job's keys in lazygit.

const code = (...words) =>
  words
    .map((word, at) => `export function step${at}() {\n  return '${word}';\n}\n\n// Step ${at} ends here.\n\n`)
    .join('');

function store(tax, cart) {
  const line = (id, summary) =>
    `    "mod:shop/src/${id}": ${JSON.stringify({ contentHash: 'unknown', updatedAt: '2026-03-01T09:00:00.000Z', annotation: { summary } })}`;
  return {
    'repovine.annots.json': `{\n  "version": 1,\n  "annotations": {\n${line('cart', cart)},\n${line('tax', tax)}\n  }\n}\n`,
  };
}

/** These are the files once the hunks are answered ours, theirs, theirs; the deletion is taken; and the last hunk takes both. */
export const FINISHED = {
  'src/cart.ts': code('main a', 'topic b'),
  'src/tax.ts': code('topic a'),
  'src/index.ts': "import './cart';\nimport './tax';\nimport './coupons';\n",
};

export function stopInRebase(root, env, { hasStore }) {
  const options = { cwd: root, env };
  const git = (...args) => execFileSync('git', args, options);
  const commit = (subject, files, annotations) => {
    for (const [path, text] of Object.entries({ ...files, ...(hasStore && annotations) })) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      if (text === null) rmSync(join(root, path));
      else writeFileSync(join(root, path), text);
    }
    git('add', '--all');
    git('commit', '--quiet', '--message', subject);
  };
  const index = (...names) => ({ 'src/index.ts': names.map((name) => `import './${name}';\n`).join('') });
  git('init', '--quiet', '--initial-branch=main');
  git('config', 'user.name', 'Test agent');
  git('config', 'user.email', 'agent@example.invalid');
  commit(
    'Start',
    { 'src/cart.ts': code('a', 'b'), 'src/tax.ts': code('a'), 'src/old.ts': code('a'), ...index('cart') },
    store('Old tax.', 'Old cart.'),
  );
  git('checkout', '--quiet', '-b', 'topic');
  commit(
    'Reprice',
    { 'src/cart.ts': code('topic a', 'topic b'), 'src/tax.ts': code('topic a') },
    store('My tax.', 'Old cart.'),
  );
  commit('Remove the old code', { 'src/old.ts': null }, store('My tax.', 'My cart.'));
  commit('Take coupons', index('cart', 'coupons'));
  git('checkout', '--quiet', 'main');
  const files = { 'src/cart.ts': code('main a', 'main b'), 'src/tax.ts': code('main a'), 'src/old.ts': code('main a') };
  commit('Charge tax', { ...files, ...index('cart', 'tax') }, store('Main tax.', 'Main cart.'));
  spawnSync('git', ['rebase', 'main', 'topic'], options);
}
