import { test } from 'vitest';
import { expectCompletion } from '../support/shells.ts';

test('zsh completes', () =>
  expectCompletion('zsh', ['-f'], 'autoload -U compinit; compinit -u; source <(tend completion zsh)'));

test('fish completes', () =>
  expectCompletion('fish', ['--no-config'], 'set -g fish_autosuggestion_enabled 0; tend completion fish | source'));
