/** A timer undoes a change after `seconds`, unless the change is confirmed. `name` is unique to the change. */
export interface Timer {
  seconds: number;
  name: string;
}

/** This is how a platform commits with a timer. */
export interface TimedCommit {
  /** Returns the shortest timer of at least this length that the platform has. */
  round(seconds: number): number;
  /** Returns what differs from an ordinary change. The timer starts at the commit or, without one, at entering. */
  start(timer: Timer): Partial<Dialect>;
  /** Returns the lines that keep the change, and what differs in reading their replies. */
  confirm(timer: Timer): { lines: string[] } & Partial<Dialect>;
  /** Returns the seconds of a timed commit that a workflow has written among its own lines. */
  secondsIn?(line: string): number | undefined;
  /** Only the login that committed can confirm, and the change is undone as soon as that login ends. */
  needsOneLogin?: boolean;
}

export const wholeMinutes = (seconds: number): number => 60 * Math.ceil(seconds / 60);

/** A dialect is what differs between the command lines of router platforms. Its patterns each match one trimmed line. */
export interface Dialect {
  /** This matches the platform's name in a signature's `os_versions`. */
  version: RegExp;
  /** These lines are sent after logging in. A device may refuse them. */
  setUp: string[];
  /** This line leads from the `>` prompt to the privileged one. */
  enable?: string;
  enter: string;
  configPrompt: RegExp;
  /** These lines are sent after a workflow's configuration lines. */
  closing: string[];
  /** These lines leave configuration mode without committing. */
  abort: string[];
  /** If the platform has a candidate configuration, lines take effect only at this commit. */
  commit?: {
    line: string;
    /** A commit has succeeded only if it prints this. */
    success?: RegExp;
    /** This command says why a commit failed. */
    explain?: string;
    /** Answering `no` to this question leaves everything as it was. */
    question?: RegExp;
  };
  timed?: TimedCommit;
  /** This command prints the configuration. Lines that match `volatile` change by themselves, and are left out. */
  showConfig: { line: string; volatile: RegExp };
  /** This command makes the configuration survive a restart, where a commit does not. */
  save?: { line: string; success: RegExp };
  /** This command prints the device's date and time. */
  showClock?: string;
  /** This configuration line renames the device, and captures the name that its prompt will have. */
  rename: RegExp;
  /** These mean that a line was refused. */
  errors: RegExp[];
  /** These may follow a line that was accepted. */
  notices: RegExp[];
  /** These lines come with any reply, and are no part of it. */
  decoration?: RegExp;
}

const CONFIG_HEADERS = [
  'Building configuration',
  'Current configuration',
  'Load for five secs',
  '(No time source|Time source is)',
  'ntp clock-period',
  '!+ ?(Last configuration change|No configuration change since|NVRAM config last updated)',
  '! ?(Command:|Time:|Running configuration last done)',
];

/** Several vendors' command lines descend from that of IOS, and have this much in common. */
export const IOS_FAMILY = {
  setUp: ['terminal length 0'],
  enter: 'configure terminal',
  // A mode need not have "config" in its name, but these two marks are not modes.
  configPrompt: /\((?!maint-mode\)|s\d\))[^()]+\)# ?$/,
  closing: ['end'],
  abort: ['end'],
  showConfig: {
    line: 'show running-config',
    volatile: new RegExp(`^(${CONFIG_HEADERS.join('|')})`, 'i'),
  },
  showClock: 'show clock',
  rename: /^\s*(?:hostname|switchname) (\S+)/,
  errors: [
    /^% ?(Invalid|Incomplete|Ambiguous|Unknown command|Error|Fail|Cannot|Bad |Not supported|Unrecognized)/i,
    /^%? ?(Command authorization failed|Command rejected|Authorization failed|Access denied|Permission denied|Error:)/i,
  ],
  notices: [/^Enter configuration commands/, /^%? ?(Warning|Info|Note)\b/i],
} satisfies Partial<Dialect>;
