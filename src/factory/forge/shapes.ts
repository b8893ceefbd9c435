import * as z from 'zod';

/** A deleted account is `null` in some responses. */
const user = z
  .object({ id: z.number(), login: z.string() })
  .nullish()
  .transform((given) => given ?? { id: -1, login: 'Ghost' });
const time = z.string().transform(Date.parse);
const text = z
  .string()
  .nullish()
  .transform((given) => given ?? '');
/** Go writes an empty list as `null`. */
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((given) => given ?? []);

const label = z.object({ id: z.number(), name: z.string() });
const postFields = { user, body: text, html_url: text, created_at: time, updated_at: time };

export const shapes = {
  user,
  label,
  comment: z.object({ ...postFields, id: z.number(), issue_url: text }),
  issue: z.object({
    ...postFields,
    number: z.number(),
    title: z.string(),
    state: z.string(),
    labels: listOf(label),
    comments: z.number().default(0),
    pull_request: z.object({ merged: z.boolean().default(false) }).nullish(),
  }),
  /** An event of an issue's timeline. Events and comments take their ids from one sequence. */
  event: z.object({
    id: z.number(),
    type: z.string(),
    user,
    body: text,
    created_at: time,
    label: label.nullish(),
    review_id: z.number().nullish(),
  }),
  reaction: z.object({ user, content: z.string(), created_at: time }),
  repository: z.object({
    id: z.number(),
    default_branch: z.string(),
    permissions: z.object({ admin: z.boolean(), push: z.boolean() }),
  }),
  branch: z.object({ protected: z.boolean(), user_can_push: z.boolean(), user_can_merge: z.boolean() }),
  pull: z.object({
    number: z.number(),
    html_url: text,
    title: text,
    body: text,
    state: z.string().default('open'),
    draft: z.boolean().default(false),
    /** This is also false for a draft, and while the forge is still checking. */
    mergeable: z.boolean().default(true),
    merge_base: text,
    head: z.object({ ref: z.string(), repo_id: z.number(), sha: text }),
    base: z.object({ ref: text, repo_id: z.number().optional(), sha: text }).optional().catch(undefined),
  }),
  review: z.object({
    id: z.number(),
    user,
    /** The state is `APPROVED`, `REQUEST_CHANGES`, `COMMENT`, `PENDING` or `REQUEST_REVIEW`. */
    state: z.string(),
    body: text,
    html_url: text,
    dismissed: z.boolean().default(false),
    comments_count: z.number().default(0),
    submitted_at: time,
  }),
  lineComment: z.object({
    ...postFields,
    id: z.number(),
    path: z.string(),
    /** A comment on a removed line has only the original position. */
    position: z.number().default(0),
    original_position: z.number().default(0),
    diff_hunk: text,
    resolver: z.unknown().optional(),
  }),
  /** A status is the result of one check on a commit. */
  status: z.object({ context: text, status: z.string(), description: text, target_url: text }),
  team: z.object({ permission: z.string(), units_map: z.record(z.string(), z.string()).nullish() }),
  version: z.object({ version: z.string() }),
};

type Shape<Name extends keyof typeof shapes> = z.infer<(typeof shapes)[Name]>;
export type User = Shape<'user'>;
export type Label = Shape<'label'>;
export type Comment = Shape<'comment'>;
export type Issue = Shape<'issue'>;
export type IssueEvent = Shape<'event'>;
export type Reaction = Shape<'reaction'>;
export type Repository = Shape<'repository'>;
export type Branch = Shape<'branch'>;
export type Pull = Shape<'pull'>;
export type Review = Shape<'review'>;
export type LineComment = Shape<'lineComment'>;
export type Status = Shape<'status'>;
