export * from './diff.ts';
export * from './merge.ts';
export * from './queries.ts';
export * from './reading.ts';
export * from './refresh.ts';
export * from './status.ts';
export * from './write.ts';
