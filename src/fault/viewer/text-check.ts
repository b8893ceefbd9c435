const PACKERS: [start: string, name: string][] = [
  ['PK\x03\x04', 'zip'],
  ['BZh91AY', 'bzip2'],
  ['\xfd7zXZ', 'xz'],
  ['\x28\xb5\x2f\xfd', 'zstd'],
];
/** Devices write bells, backspaces and escape sequences, so those do not count. */
const isForeignControl = (byte: number): boolean => byte > 0 && byte < 32 && (byte < 7 || byte > 13) && byte !== 27;
const MOST_CONTROLS = 0.02;

export const isGzip = (start: Buffer): boolean => start[0] === 0x1f && start[1] === 0x8b;

/** Returns why a file that starts with these bytes cannot be shown as a log. */
export function whyNotText(start: Buffer): string | undefined {
  const text = start.toString('latin1');
  const packer = PACKERS.find(([magic]) => text.startsWith(magic))?.[1];
  if (packer) return `it is packed with ${packer}. Unpack it first: only gzip is read as it is.`;
  if (/^(\xff\xfe|\xfe\xff|\0?([ -~]\0){8})/.test(text))
    return 'it is UTF-16. Convert it first: iconv -f UTF-16 -t UTF-8';
  if (text.startsWith('LPKSHHRH')) return "it is systemd's binary journal. Export it first: journalctl --file";
  // A crash or a truncation leaves runs of zero bytes in a real log, so they alone do not make it binary.
  const isBinary = start.includes(0) && start.filter(isForeignControl).length > MOST_CONTROLS * start.length;
  return isBinary ? 'it is a binary file, not a log.' : undefined;
}
