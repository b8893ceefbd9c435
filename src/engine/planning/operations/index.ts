export * from './adding.ts';
export * from './changing.ts';
export * from './editing.ts';
export * from './reading.ts';
