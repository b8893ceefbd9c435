import { z } from 'zod';
import type { Session } from '../engine/annotations/session.ts';

/** What a tool has to say. The server wraps it as repovine does. */
export interface ToolAnswer {
  summary: string;
  result: object;
  /** The node or folder that it is about; the repository by default. */
  about?: { kind: string; id: string };
  /** What was asked for that we cannot tell. */
  gaps?: string[];
}

export interface Tool {
  name: string;
  description: string;
  writes: boolean;
  /** It writes to a device's session and never to the work tree, so it leaves interrupted changes alone. */
  actsElsewhere?: boolean;
  input: z.ZodType;
  /** Checks the arguments, and throws a ZodError if they are wrong. */
  call(session: Session, args: unknown): Promise<ToolAnswer>;
}

interface Definition<Shape extends z.ZodRawShape> extends Pick<Tool, 'name' | 'description' | 'actsElsewhere'> {
  writes?: boolean;
  input: Shape;
  run(session: Session, args: z.infer<z.ZodObject<Shape>>): Promise<ToolAnswer>;
}

/** Arguments that a tool does not know, such as repovine's `responseFormat`, are accepted and ignored. */
export function defineTool<Shape extends z.ZodRawShape>({
  input,
  run,
  writes = false,
  ...described
}: Definition<Shape>): Tool {
  const schema = z.object(input);
  return { ...described, writes, input: schema, call: async (session, args) => run(session, schema.parse(args)) };
}

const DEFAULT_LIMIT = 10;
const MAX_LIMIT = 100;

export const offset = z.number().int().min(0).optional();
export const limit = z
  .number()
  .int()
  .min(1)
  .max(200)
  .default(DEFAULT_LIMIT)
  .describe(`At most ${MAX_LIMIT} are returned.`)
  .transform((count) => Math.min(count, MAX_LIMIT));
