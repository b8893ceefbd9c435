import { plainText } from '../../base/text.ts';
import { connect, withKnownBot } from '../../factory/connection.ts';
import { issueWithSameTitle, openIssue } from '../../factory/person.ts';
import { PERSON_TOKEN } from '../../factory/places.ts';
import { codeText } from '../../ui/syntax/highlighter.ts';
import { span } from '../../ui/text/line.ts';
import type { Workbench } from '../workbench.ts';
import { editDraft } from './editing.ts';

/**
 * Lets the person write an issue, starting from `proposal`, and opens it with their own token. Returns its number.
 * `drafts` keeps a text that was not sent, under `key`, so that the next call starts from it.
 */
export async function writeIssue(
  workbench: Workbench,
  drafts: Map<string, { text: string; base: string }>,
  key: string,
  proposal: string,
): Promise<number | undefined> {
  const { repo } = workbench.disk.snapshot;
  const factory =
    workbench.disk.factory.snapshot?.board?.factory ?? withKnownBot(await connect({ repo }, PERSON_TOKEN));
  const text = plainText(await editDraft(workbench, key, `${key}.md`, drafts.get(key)?.text ?? proposal)).trim();
  const drop = (): void => {
    drafts.delete(key);
    workbench.drafts.drop(key);
  };
  if (text.replace(/^#+/, '') === '') {
    drop();
    workbench.notify('No issue was opened');
    return undefined;
  }
  drafts.set(key, { text, base: proposal });
  const existing = await issueWithSameTitle(factory, text);
  const isConfirmed = await workbench.ask({
    title: `Open this issue in ${factory.forge.name}?`,
    text: [
      ...(existing ? [span(`#${existing.number} has the same title, and is still open.\n`, 'warning')] : []),
      span('The first line is its title. Opening it starts no run.\n\n', 'dim'),
      ...codeText(text, 'markdown'),
    ],
    choices: ['Keep it as a draft, which an empty file drops', 'Open it'],
    isWide: true,
  });
  if (!isConfirmed) return undefined;
  const { number } = await openIssue(factory, text);
  drop();
  workbench.notify(`Opened #${number}. On the Factory screen, \`p\` asks for a plan`, 'good');
  return number;
}
