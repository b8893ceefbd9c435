export * from './curation.ts';
export * from './lint.ts';
export * from './reading.ts';
