import type { ContextSnapshot } from '../../agents/inbox.ts';
import { TendError } from '../../base/errors.ts';
import { isAboutLoading } from '../../engine/bootstrap/instructions/loading.ts';
import {
  type ContextStatus,
  type FileStatus,
  isContextBootstrapped,
  reasonsOf,
  remarksOn,
} from '../../engine/bootstrap/status.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { findingText } from '../shared/findings.ts';
import { agentText, auditText } from './agents.ts';
import { clientsText, clientText, loadersText } from './clients.ts';
import type { Row } from './rows.ts';

export const PURPOSE =
  'The files in .opencode/ tell agents what this repository is, and how it is built and tested, so that they need not explore it again.';
export const HOW_TO_START =
  "There are none yet. Press `I` to see what would be written, or `i` for tend's opencode agents.";

const MEANINGS = {
  absent: 'There is no such file yet.',
  generated: 'A refresh rewrites it.',
  edited: 'It has hand-written text, so tend keeps it.',
  frozen: 'It is frozen, so no refresh rewrites it.',
};
const VERDICTS = {
  fresh: 'Fresh: the manifests and the folders at the root are as they were at the last refresh.',
  stale: 'Stale: the repository has changed since the last refresh.',
  missing: 'Missing.',
};
/** The screen has a key for each of these commands. */
const KEYS: Record<string, string> = { bootstrap: 'r', refresh: 'r', freeze: 'f', confirm: 'c', link: 'p' };

/** Rewrites advice that names a command, so that it names the key for that command. */
const withKeys = (text: string): string =>
  text.replace(/([Rr]un )?`tend context (\w+)[^`]*`/g, (all, run: string | undefined, command: string) =>
    KEYS[command] ? `${run?.replace('Run', 'Press').replace('run', 'press') ?? ''}\`${KEYS[command]}\`` : all,
  );

function statusText(status: ContextStatus): Line {
  // Unlike `r`, these keys act on the selected file, and here none is selected.
  const reasons = reasonsOf(status).map((reason) =>
    withKeys(reason)
      .replace(/press (`[cfp]`)/g, 'select it and press $1')
      .replace(/\. (`[cfp]`) /g, '. Select it, and $1 '),
  );
  return [
    span(`${VERDICTS[status.verdict]}\n\n`, 'strong'),
    ...prose(reasons.map((reason) => `- ${reason}\n`).join('')),
  ];
}

function aboutFile(file: FileStatus): Line {
  const meaning = file.link ? `${file.link} is a symbolic link, so it is never written.` : MEANINGS[file.state];
  return [
    span(`Owner: ${file.owner}. ${meaning}\n`, 'dim'),
    ...remarksOn(file).flatMap(({ text }) => prose(`! It ${withKeys(text)}.\n`, 'strong')),
  ];
}

/** Returns what the pane beside a row shows. If there is Markdown, it is rendered beneath the text. */
export function detailOf(
  row: Row,
  { status, audit, files, clients, fixable }: ContextSnapshot,
): { title: string; text: Line; markdown?: string } {
  switch (row.kind) {
    case 'agent':
      return { title: row.agent.file ?? '', text: agentText(row.agent, audit) };
    case 'agents':
      return { title: 'What each agent can do', text: auditText(audit) };
    case 'clients':
      return { title: 'What each client loads', text: clientsText(clients) };
    case 'sound-files':
      return {
        title: 'Files without findings',
        text: prose('Nothing in the repository contradicts these instruction files.'),
      };
    case 'client':
      return { title: row.client.name, text: clientText(row.client) };
    case 'instructions': {
      const { realPath, text } = row.instructions;
      return { title: realPath, text: loadersText(clients, realPath), markdown: text };
    }
    case 'claim': {
      const { finding } = row;
      const text = row.file?.text ?? files.find(({ realPath }) => realPath === finding.file)?.text;
      const isFixable = fixable.some(
        ({ file, claim }) => file.realPath === finding.file && claim.line === finding.line,
      );
      const advice = isFixable ? '`F` to correct the path, `e` to edit the line' : '`e` to edit the line';
      const accepting = isAboutLoading(finding) ? '' : ', or `a` to accept it as it is';
      return {
        title: finding.file,
        text: [
          ...findingText({ ...finding, message: withKeys(finding.message) }, text),
          ...prose(`\nPress ${advice}${accepting}.`, 'dim'),
        ],
      };
    }
    case 'file':
      return { title: row.file.path, text: aboutFile(row.file), markdown: row.file.text ?? '' };
    case 'status': {
      const isBootstrapped = !(status instanceof TendError) && isContextBootstrapped(status);
      return { title: 'Why', text: isBootstrapped ? statusText(status) : prose(`${PURPOSE}\n${HOW_TO_START}`) };
    }
  }
}
