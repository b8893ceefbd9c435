/** The build puts the parser's grammars, the syntax worker and the explorer's script beside the bundle. Tests also run the source directly. */
const BUNDLE_FOLDER = new URL(import.meta.url.endsWith('.ts') ? '../../dist/' : './', import.meta.url);

export const assetUrl = (name: string): URL => new URL(name, BUNDLE_FOLDER);
