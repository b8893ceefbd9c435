export * from './reading.ts';
export * from './running.ts';
export * from './setup.ts';
