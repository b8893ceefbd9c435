export * from './changing.ts';
export * from './reading.ts';
