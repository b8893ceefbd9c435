import { refusal } from '../base/errors.ts';
import { withLineEndingsOf } from '../base/line-endings.ts';
import { sameWord } from '../base/text.ts';
import { type BotFactory, credentialIn } from './connection.ts';
import type { Issue, Pull, User } from './forge/shapes.ts';
import { BOT_TOKEN, PERSON_TOKEN } from './places.ts';
import { blockOf, marksIn, withoutBlankEnds } from './thread/blocks.ts';
import { normalized } from './thread/lines.ts';
import { findSpec, type Spec } from './thread/spec.ts';
import { readPeople, readThread, requireOpenIssue, whyNotTrusted } from './thread/thread.ts';

export const SAME_ACCOUNT = `${PERSON_TOKEN} is the bot's token, and the bot's comments never start a run. Use a token of your own account.`;

/** Posts something as the person. It throws if the factory would ignore it, so that the person finds out. */
async function postAsPerson<Post extends { user: User }>(
  factory: BotFactory,
  post: () => Promise<Post>,
): Promise<Post> {
  if (factory.forge.http.credential.token === credentialIn(BOT_TOKEN)?.token) throw refusal(SAME_ACCOUNT);
  const people = await readPeople(factory);
  const me = await factory.forge.whoAmI();
  if (me && !people.isTrusted(me))
    throw refusal(people.isBot(me) ? SAME_ACCOUNT : `Nothing was posted: ${whyNotTrusted(people, me)}.`);
  // Without the scope read:user, the forge may not have said whose token this is.
  const posted = await post();
  if (people.isBot(posted.user)) throw refusal(SAME_ACCOUNT);
  if (!people.isTrusted(posted.user))
    throw refusal(`it is posted, but starts nothing: ${whyNotTrusted(people, posted.user)}.`);
  return posted;
}

export async function postComment(factory: BotFactory, issue: number, text: string): Promise<void> {
  await postAsPerson(factory, () => factory.forge.comment(issue, text));
}

/** A draft's first line is the issue's title. */
function issueFrom(draft: string): { title: string; body: string } {
  const [title = '', ...rest] = normalized(draft)
    .replace(/^\s*(#+\s)?\s*/, '')
    .split('\n');
  return { title, body: withoutBlankEnds(rest) };
}

/** Returns an open issue that already has the draft's title. */
export async function issueWithSameTitle({ forge }: BotFactory, draft: string): Promise<Issue | undefined> {
  const title = issueFrom(draft).title.trim();
  return (await forge.issues('open')).find((issue) => !issue.pull_request && sameWord(issue.title, title));
}

/** Opens an issue from a draft. It has no label, so it starts no run. */
export function openIssue(factory: BotFactory, draft: string): Promise<Issue> {
  return postAsPerson(factory, () => factory.forge.createIssue(issueFrom(draft)));
}

/**
 * Splits a review's draft into its text and its comments on lines. Such a comment starts as `path:12: words`, and ends
 * at a blank line. Of a range of lines it takes the last, as the forge does.
 */
export function reviewFrom(
  draft: string,
  paths: string[],
): { body: string; comments: { path: string; new_position: number; body: string }[] } {
  const general: string[] = [];
  const comments: ReturnType<typeof reviewFrom>['comments'] = [];
  let open: (typeof comments)[number] | undefined;
  for (const text of normalized(draft).split('\n')) {
    const [, path, number, body = ''] = /^(?:[-*] +)?(?:\.\/)?(\S.*?):(?:\d+-)?(\d+):?\s+(\S.*)$/.exec(text) ?? [];
    if (path && paths.includes(path)) {
      open = { path, new_position: Number(number), body };
      comments.push(open);
    } else if (open && !path && text.trim()) open.body += `\n${text.trim()}`;
    else {
      open = undefined;
      general.push(text);
    }
  }
  return { body: withoutBlankEnds(general), comments };
}

/** Requests changes to the commit that the person was shown. */
export async function requestChanges(
  factory: BotFactory,
  { number, head }: Pull,
  review: ReturnType<typeof reviewFrom>,
): Promise<void> {
  if ((await factory.forge.pull(number))?.head.sha !== head.sha)
    throw refusal('The pull request has new commits, so nothing was posted. Read them, and send your draft again.');
  // The forge refuses a request for changes that has no text.
  const body = review.body || 'See the comments on the lines.';
  await postAsPerson(factory, () => factory.forge.requestChanges(number, { ...review, body, commit_id: head.sha }));
}

async function currentSpec(factory: BotFactory, issue: number): Promise<Spec | undefined> {
  const thread = await readThread(factory, issue);
  requireOpenIssue(thread);
  return findSpec(thread).spec;
}

/** Requests a build. The request names the hash, so the run builds this spec or nothing. */
export async function approveBuild(factory: BotFactory, issue: number, shown: Spec): Promise<void> {
  if ((await currentSpec(factory, issue))?.sha256 !== shown.sha256)
    throw refusal('The spec has changed since it was shown, so nothing was approved. Read it again.');
  await postComment(factory, issue, `${factory.settings.command} build --spec ${shown.sha256}`);
}

/** Returns the whole comment with its spec replaced by `edited`. It throws if that would not read back as the spec. */
export function withSpec({ text, block }: Spec, edited: string): string {
  const content = withoutBlankEnds(normalized(edited).split('\n'));
  if (!content) throw refusal('The spec is empty, so nothing was saved.');
  const marks = marksIn(block ? blockOf(content) : content);
  const [only] = marks;
  if (block ? marks.length !== 1 || only?.kind !== 'block' || only.content !== content : marks.length > 0)
    throw refusal('The spec has a spec marker of its own, or a code fence that is left open. Nothing was saved.');
  const lines = normalized(text.body).split('\n');
  return withLineEndingsOf(
    text.body,
    block ? [...lines.slice(0, block.start + 1), content, ...lines.slice(block.end)].join('\n') : content,
  );
}

/** Saves an edited spec. The forge has no conditional write, so the comment is compared just before it is rewritten. */
export async function saveSpec(factory: BotFactory, issue: number, shown: Spec, edited: string): Promise<void> {
  const body = withSpec(shown, edited);
  const now = await currentSpec(factory, issue);
  if (now?.text.id !== shown.text.id || now?.text.body !== shown.text.body)
    throw refusal(
      `${now?.text.id === shown.text.id ? 'The comment has changed' : 'A newer spec was posted'} meanwhile, so nothing was saved.`,
    );
  await factory.forge.editText(issue, shown.text.id, body);
}
