import { go } from './go.ts';
import { java } from './java.ts';
import type { Language } from './language.ts';
import { python } from './python/index.ts';
import { rust } from './rust/index.ts';
import { script } from './script/index.ts';

/** If files of two languages would get the same id, the earlier language wins. */
export const LANGUAGES: Language[] = [script, python, go, rust, java];
