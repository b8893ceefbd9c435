export * from './drafting.ts';
export * from './matching.ts';
export * from './publishing.ts';
export * from './reading.ts';
