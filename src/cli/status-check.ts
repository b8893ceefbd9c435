import { status } from './context-status.ts';
import { reportFailure } from './output.ts';

/** `tend context status`, bundled by itself: loading its twenty shared chunks would take as long as its work. */
export const statusCheck = (root: string | undefined): Promise<number> => status({ root }).catch(reportFailure);
