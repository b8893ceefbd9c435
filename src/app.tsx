export async function runWorkbench(_: unknown): Promise<void> {}
