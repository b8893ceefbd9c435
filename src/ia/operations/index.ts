export * from './authoring.ts';
export * from './drafting.ts';
export * from './matching.ts';
export { mineTemplates } from './mining.ts';
export * from './publishing.ts';
export * from './reading.ts';
export * from './scanning.ts';
