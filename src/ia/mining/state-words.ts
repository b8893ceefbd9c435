// Knows the words by which a message says that something is wrong, or well again.

export const BAD_WORDS =
  'down|fail(?:ed|ure|ing)?|lost|removed|low|high|exceeded|expired|error|critical|timeout|denied|unreachable|offline|mismatch|degraded|idle|disconnected|disabled|blocked';
const GOOD_WORDS =
  'up|clear(?:ed)?|ok|normal|restored|recovered|established|inserted|online|reachable|connected|enabled|unblocked|healthy|(?<=to )full';
const OTHER_WORDS = 'on|off|active|full|(?:start|stopp?|open|clos|accept|add|allow|succe)(?:e|ed|ing|ss|eded)?';

const STATE = new RegExp(String.raw`^\W*(?:${BAD_WORDS}|${GOOD_WORDS}|${OTHER_WORDS})\W*$`, 'i');
/** Junos joins a thing and its state in a tag, as in `RPD_ISIS_ADJUP`. */
const VERDICT = new RegExp(`(?<![a-z])(?:adj|nbr|link)?(?:${BAD_WORDS}|(${GOOD_WORDS}))(?![a-z])`, 'gi');
/** The name of the fault follows these words, as in "Alarm cleared: Fan Failed". */
const CLEARS_ALARM = /\b(?:alarm|alert|fault) cleared\b/i;
const NEGATION = /\b(?:not|cannot|no longer|failed to|unable to) (?:\w+ )?$/i;

export const isStateWord = (word: string): boolean => STATE.test(word);

/** The last such word decides, as in "from Up to Down". */
export function verdictOf(message: string): 'good' | 'bad' | undefined {
  if (CLEARS_ALARM.test(message)) return 'good';
  const last = [...message.matchAll(VERDICT)].at(-1);
  if (!last) return undefined;
  return last[1] && !NEGATION.test(message.slice(0, last.index)) ? 'good' : 'bad';
}
