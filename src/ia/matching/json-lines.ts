import { isObject, parseOrUndefined } from '../../base/json.ts';

/** These are the names that zap, pino, logrus, slog, Logstash, Serilog, Docker and journald use. */
const NAMES = {
  time: ['time', 'timestamp', 'ts', '@timestamp', '@t', 'datetime', 'asctime', 'date', '__REALTIME_TIMESTAMP'],
  level: ['level', 'severity', 'lvl', 'levelname', 'log.level', '@l', 'PRIORITY'],
  message: ['msg', 'message', 'MESSAGE', '@m', '@mt', 'log', 'event'],
};

export interface JsonLine {
  time: string | undefined;
  level: string | undefined;
  message: string | undefined;
  others: [name: string, value: string][];
}

export function parseJsonLine(text: string): JsonLine | undefined {
  const value = text.startsWith('{') && parseOrUndefined(text);
  if (!isObject(value)) return undefined;
  const fields = new Map(Object.entries(value));
  const take = (names: string[]): string | undefined => {
    const name = names.find((each) => ['string', 'number'].includes(typeof fields.get(each)));
    if (name === undefined) return undefined;
    fields.delete(name);
    return String(value[name]);
  };
  return {
    time: take(NAMES.time),
    level: take(NAMES.level),
    message: take(NAMES.message),
    others: [...fields].map(([name, each]) => [name, typeof each === 'string' ? each : JSON.stringify(each)]),
  };
}
