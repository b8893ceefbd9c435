import { posix } from 'node:path';
import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { bytesChanges, readWorkFile } from '../../base/changes/work-files.ts';
import { attempt, refusal, TendError } from '../../base/errors.ts';
import { pathInside, readBytes, statOf } from '../../base/files.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { withLineEndingsOf } from '../../base/line-endings.ts';
import { escapeRegExp, plainText, plural } from '../../base/text.ts';
import { withProperties } from '../pages/front-matter.ts';
import type { Link } from '../pages/inline.ts';
import { retarget } from '../pages/link-text.ts';
import { folderOf, isPagePath, nameOf, type Page, parsePage, propertyOf, type Splice, spliced } from '../pages/page.ts';
import { isBookkeeping } from '../vault/layout.ts';
import type { Resolver } from '../vault/resolver.ts';
import type { Vault } from '../vault/vault.ts';
import { VaultDraft } from './draft.ts';
import { folderNamed, requireName } from './names.ts';

const CANVAS_VALUE = /"(?<=(?<!\\)"(file|text)"\s*:\s*")(?:[^"\\]|\\.)*"/g;

export interface RenameRequest {
  page: string;
  name: string;
  folder?: string;
  /** If this is true, the page's `title` property is set to the new name too. */
  title?: boolean;
}

interface Move {
  from: string;
  to: string;
  before: Resolver;
  after: Resolver;
}

/**
 * Returns a path to the target in the link's own style: a bare name, a path from the root, a relative path or a path
 * suffix.
 */
function pathLike({ path }: Link, source: string, target: string, after: Resolver): string {
  const whole = isPagePath(target) && !isPagePath(path) ? target.slice(0, -3) : target;
  const relative = posix.relative(`/${folderOf(source)}`, `/${whole}`);
  const inSameStyle = (): string => {
    if (/^\.\.?\//.test(path)) return relative.replace(/^(?!\.\.\/)/, './');
    if (path.startsWith('/')) return `/${whole}`;
    return whole.split('/').slice(-path.split('/').length).join('/');
  };
  const opens = (text: string): boolean => {
    const [first, other] = after.candidates(text, source);
    return first === target && other === undefined;
  };
  return [inSameStyle(), whole].find(opens) ?? `/${target}`;
}

/**
 * Returns the edits for links to the moved file, and for other links that would open a different file after the move.
 */
function linkEdits(page: Page, { from, to, before, after }: Move): Splice[] {
  const moved = (path: string): string => (path === from ? to : path);
  return page.links.flatMap((link) => {
    const old = link.path ? before.resolve(link.path, page.path) : undefined;
    const source = moved(page.path);
    const target = old && moved(old);
    const isRenamed = old === from && nameOf(from) !== nameOf(to);
    if (!target || (!isRenamed && after.resolve(link.path, source) === target)) return [];
    return retarget(page.text, link, pathLike(link, source, target, after));
  });
}

/** Returns the changes to canvases, which refer to files by their full path and have Markdown in their cards. */
function canvasChanges(vault: Vault, move: Move): FileChange[] {
  const { from, to } = move;
  return vault.files
    .filter((path) => path.endsWith('.canvas') && path !== from)
    .flatMap((canvas): FileChange[] => {
      const path = vault.fileOf(canvas);
      const before = attempt(() => readWorkFile(vault.place.root, path));
      if (typeof before !== 'string') return [];
      const after = before.replace(CANVAS_VALUE, (written, key: string) => {
        const old = parseOrUndefined(written);
        if (typeof old !== 'string') return written;
        const movedPath = old === from ? to : old;
        const value = key === 'text' ? spliced(old, linkEdits(parsePage(canvas, old), move)) : movedPath;
        return value === old ? written : JSON.stringify(value);
      });
      return after === before ? [] : [{ kind: 'file', path, before, after }];
    });
}

/** A base refers to files from inside expressions, where a name cannot safely be replaced. */
function basesNaming(vault: Vault, from: string): string[] {
  const name = new RegExp(`["'[/]${escapeRegExp(nameOf(from))}(\\.md)?["'\\]|#]`, 'i');
  return vault.files.filter(
    (path) =>
      path.endsWith('.base') && name.test(String(attempt(() => readWorkFile(vault.place.root, vault.fileOf(path))))),
  );
}

function destinationOf(vault: Vault, from: string, request: RenameRequest): string {
  const extension = posix.extname(from);
  const name = requireName(
    request.name.toLowerCase().endsWith(extension.toLowerCase()) && extension
      ? request.name.slice(0, -extension.length)
      : request.name,
  );
  const to = posix.join(
    request.folder === undefined ? folderOf(from) : folderNamed(vault, request.folder),
    name + extension,
  );
  const taken = vault.resolver
    .named(posix.basename(to))
    .find((path) => path !== from && (vault.hasLayout || folderOf(path) === folderOf(to)));
  if (vault.hasLayout && isBookkeeping(from))
    throw refusal(`${vault.fileOf(from)} cannot be renamed, because it is looked up by its name.`);
  if (statOf(posix.join(vault.path, from), false)?.isSymbolicLink())
    throw refusal(`${vault.fileOf(from)} is a symbolic link. Rename the file that it leads to.`);
  if (to === from) throw new TendError(`the file is called "${name}" already.`);
  if (taken || statOf(pathInside(vault.path, to), false))
    throw refusal(`${vault.fileOf(taken ?? to)} has that name already. Choose another.`);
  return to;
}

/** Plans to move a file and rewrite every link to it. No date or label is changed, and no log entry is added. */
export function planRename(
  vault: Vault,
  request: RenameRequest,
  now: Date,
): Plan<{ from: string; to: string; links: number; updated: string[] }> {
  const from = vault.fileNamed(request.page);
  const to = destinationOf(vault, from, request);
  const move = {
    from,
    to,
    before: vault.resolver,
    after: vault.resolverFor(vault.files.map((path) => (path === from ? to : path))),
  };
  const draft = new VaultDraft(vault, now);
  const page = vault.page(from);
  const splices = new Map([...vault.pages, ...vault.templates].map((each) => [each, linkEdits(each, move)]));
  for (const [{ path, text }, ofPage] of splices)
    if (path !== from && ofPage.length > 0) draft.put(path, spliced(text, ofPage));

  const bytes = readBytes(pathInside(vault.path, from), vault.fileOf(from)) ?? Buffer.of();
  if (page && plainText(bytes.toString()) !== page.text)
    throw refusal(`${vault.fileOf(from)} has changed in the meantime, so nothing was written. Try again.`);
  const relinked = page && spliced(page.text, splices.get(page) ?? []);
  const text =
    request.title && relinked !== undefined
      ? withProperties(relinked, vault.fileOf(from), { title: nameOf(to) })
      : relinked;
  const isSame = text === undefined || text === page?.text;
  const written = bytesChanges(
    vault.place.root,
    vault.fileOf(to),
    isSame ? bytes : Buffer.from(withLineEndingsOf(bytes.toString(), text)),
  );
  const moving = [
    ...bytesChanges(vault.place.root, vault.fileOf(from), undefined).map((change) => ({
      ...change,
      remark: `becomes ${to}`,
    })),
    ...written.map((change) => (isSame ? { ...change, remark: 'the same bytes' } : change)),
  ];
  const links = [...splices.values()].reduce((sum, { length }) => sum + length, 0);
  const isMove = nameOf(from) === nameOf(to);
  const goal = isMove ? `${vault.fileOf(folderOf(to))}/` : nameOf(to);
  const unread = [...vault.parsed].filter(
    ([, each]) =>
      each.page instanceof TendError ||
      (each.page.problem && each.page.text.slice(0, each.page.bodyStart).includes(nameOf(from))),
  );
  return {
    set: {
      title: `${isMove ? 'move' : 'rename'} ${nameOf(from)} to ${goal}`,
      changes: [...moving, ...draft.changes(), ...canvasChanges(vault, move)],
    },
    summary: `${isMove ? 'Moved' : 'Renamed'} it to ${goal}, and rewrote ${plural(links, 'link')}.`,
    warnings: [
      ...unread.map(
        ([path]) => `${vault.fileOf(path)} cannot be read in full, so a link in it may still use the old name.`,
      ),
      ...basesNaming(vault, from).map(
        (path) => `${vault.fileOf(path)} names ${nameOf(from)} in a filter or a formula. Change it there too.`,
      ),
      ...(page && !request.title && nameOf(from) !== nameOf(to) && propertyOf(page, 'title') === page.name
        ? [`Its title stays "${page.name}", since only links change.`]
        : []),
      ...(vault.hasLayout && folderOf(from) !== folderOf(to)
        ? [
            'The indexes still list the file under its old folder. Run `tend kb lint --fix` to list and count it in the new one.',
          ]
        : []),
    ],
    result: { from: vault.fileOf(from), to: vault.fileOf(to), links, updated: draft.report().updated },
  };
}
