import type { IssueStatus } from '../../factory/issue-status.ts';
import type { Spec } from '../../factory/thread/spec.ts';
import { type Line, span } from '../../ui/line.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { type Comparison, comparisonPane } from '../../ui/side-by-side.ts';
import type { FactoryModel } from './model.ts';
import { runsText, specText, threadRows } from './texts.ts';

/** What takes time to draw, kept for as long as its standing is. */
interface Drawn {
  spec?: Line;
  comparison?: Comparison;
  thread?: ReturnType<typeof threadRows> & { width: number };
}

const drawings = new WeakMap<IssueStatus, Drawn>();

export const shortHash = ({ sha256 }: Spec): string => sha256.slice(0, 12);

function comparisonOf(
  { specSearch: { spec, versions } }: IssueStatus,
  replaced: Spec | undefined,
): Comparison | undefined {
  const previous = replaced ?? versions.findLast(({ sha256 }) => sha256 !== spec?.sha256);
  if (!spec || !previous) return undefined;
  return {
    before: `${previous.content}\n`,
    after: `${spec.content}\n`,
    labels: [`before · ${shortHash(previous)}`, `now · ${shortHash(spec)}`],
  };
}

function specNote({ specSearch: { spec }, thread }: IssueStatus): string | undefined {
  if (!spec) return undefined;
  const { user, created_at, updated_at } = spec.text;
  const by = spec.block ? `by ${thread.people.isBot(user) ? 'the agent' : user.login}` : "the issue's own text";
  return [by, ...(updated_at > created_at ? ['edited'] : []), shortHash(spec)].join(' · ');
}

export function detailPane(model: FactoryModel, standing: IssueStatus): Pane {
  const drawn = drawings.get(standing) ?? {};
  drawings.set(standing, drawn);
  const { detail: scroller } = model.scrollers;
  const { issue } = standing.thread;
  const title = `#${issue.number} ${issue.title}`;
  const plain = (text: string): Pane => textPane(title, [span(text, 'dim')], scroller);
  switch (model.view) {
    case 'Spec':
      drawn.spec ??= specText(standing);
      return { ...textPane(title, drawn.spec, scroller), note: specNote(standing) };
    case 'Changes':
      drawn.comparison ??= comparisonOf(standing, model.replaced.get(issue.number));
      return drawn.comparison
        ? comparisonPane(title, drawn.comparison, scroller)
        : plain('There is no earlier spec to compare.');
    case 'Thread':
      return {
        title,
        note: issue.html_url || undefined,
        body({ width, height }) {
          if (drawn.thread?.width !== width) drawn.thread = { ...threadRows(standing, width, Date.now()), width };
          const { rows, latest } = drawn.thread;
          return scroller.viewOf(
            rows,
            height,
            rows.length > height ? Math.max(height, latest + Math.floor(height / 3)) : 0,
          );
        },
      };
    case 'Pull request': {
      const { pull } = standing;
      if (pull === undefined) return plain('Nothing has been built yet.');
      const note = issue.html_url.replace(/issues\/\d+$/, `pulls/${pull}`) || undefined;
      return { ...textPane(`Pull request #${pull} for ${title}`, model.diffs.of(standing, pull), scroller), note };
    }
    case 'Runs':
      return textPane(title, runsText(standing, Date.now()), scroller);
  }
}
