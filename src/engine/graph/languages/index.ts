import type { Language } from './language.ts';
import { python } from './python.ts';
import { script } from './script/index.ts';

export const LANGUAGES: Language[] = [script, python];
