export * from './answering.ts';
export * from './handing-over.ts';
export * from './holding.ts';
export * from './reading.ts';
export * from './running.ts';
export * from './tail.ts';
