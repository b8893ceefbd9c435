/** This path is relative to the repository's root. The other paths here are relative to the vault's root. */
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
  /** This is the repository's root, or the vault's outside git. Paths in findings and changes are relative to it. */
  root: string;
  /** This is the vault's path relative to `root`. It is empty if they are the same. */
  folder: string;
}
