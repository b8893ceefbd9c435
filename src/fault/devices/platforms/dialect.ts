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
  /** This configuration line renames the device, and captures the name that its prompt will have. */
  rename: RegExp;
  /** These mean that a line was refused. */
  errors: RegExp[];
  /** These may follow a line that was accepted. */
  notices: RegExp[];
  /** These start like an error, but are a read's ordinary way to say that something is absent. */
  answers: RegExp[];
  /** These lines come with any reply, and are no part of it. */
  decoration?: RegExp;
}

/** Several vendors' command lines descend from that of IOS, and have this much in common. */
export const IOS_FAMILY = {
  setUp: ['terminal length 0'],
  enter: 'configure terminal',
  // A mode need not have "config" in its name, but these two marks are not modes.
  configPrompt: /\((?!maint-mode\)|s\d\))[^()]+\)# ?$/,
  closing: ['end'],
  abort: ['end'],
  rename: /^\s*(?:hostname|switchname) (\S+)/,
  errors: [
    /^% ?(Invalid|Incomplete|Ambiguous|Unknown command|Error|Fail|Cannot|Bad |Not supported|Unrecognized)/i,
    /^%? ?(Command authorization failed|Command rejected|Authorization failed|Access denied|Permission denied|Error:)/i,
  ],
  notices: [/^Enter configuration commands/, /^%? ?(Warning|Info|Note)\b/i],
  answers: [/^% ?(Network|Subnet) not in table/, /^% ?Neighbor not found/],
} satisfies Partial<Dialect>;
