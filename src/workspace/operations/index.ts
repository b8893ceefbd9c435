export * from './conflicts.ts';
export * from './devices.ts';
export * from './general.ts';
export * from './publishing.ts';
export * from './recover.ts';
export * from './sessions.ts';
export * from './undo.ts';
