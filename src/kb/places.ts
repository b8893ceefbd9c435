/** From the repository's root. The other paths count from the vault's. */
export const DEFAULT_VAULT = 'kb';

export const WIKI = 'wiki';
export const INDEX = 'wiki/index.md';
export const HOT = 'wiki/hot.md';
export const LOG = 'wiki/log.md';
export const OVERVIEW = 'wiki/overview.md';
export const DASHBOARD = 'wiki/meta/dashboard.md';
export const TOP_PAGES = [INDEX, HOT, LOG, OVERVIEW];
export const TEMPLATES = '_templates';
export const RAW = '.raw';
export const MANIFEST = '.raw/.manifest.json';

export interface VaultPlace {
  /** The repository's root or, outside git, the vault's. Findings and changes count from it. */
  root: string;
  /** The vault, from the root. Empty if they are the same. */
  folder: string;
}
