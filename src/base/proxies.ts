import { BlockList, isIP } from 'node:net';

// Reads the proxy variables as curl does. undici's own reader is experimental, sees only `process.env`, and prints a warning.

/** The proxy variables of one environment. A variable that is not set is empty. */
export interface ProxySettings {
  HTTP_PROXY: string;
  HTTPS_PROXY: string;
  NO_PROXY: string;
}

/** Reads the variables in either case. The lower-case one wins if both are set. */
export function proxySettings(env: NodeJS.ProcessEnv): ProxySettings {
  const read = (name: string): string => env[name.toLowerCase()]?.trim() || env[name]?.trim() || '';
  return { HTTP_PROXY: read('HTTP_PROXY'), HTTPS_PROXY: read('HTTPS_PROXY'), NO_PROXY: read('NO_PROXY') };
}

export const usesTls = ({ protocol }: URL): boolean => protocol === 'https:' || protocol === 'wss:';

export const portOf = (url: URL): string => url.port || (usesTls(url) ? '443' : '80');

export const withoutBrackets = (hostname: string): string => hostname.replace(/^\[(.*)\]$/, '$1');

/** Returns whether an IP address is the given one, or lies in a range such as `10.0.0.0/8`. */
function isInRange(address: string, range: string): boolean {
  const version = isIP(address);
  const [family, maxBits] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [network = '', bits = String(maxBits)] = range.split('/');
  if (isIP(network) !== version || !/^\d+$/.test(bits) || Number(bits) > maxBits) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}

/** Returns whether one entry of NO_PROXY covers the target. A name covers its subdomains too. */
function covers(entry: string, target: URL): boolean {
  if (entry === '*') return true;
  const [, name = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== portOf(target)) return false;
  const hostname = withoutBrackets(target.hostname);
  if (isIP(hostname)) return isInRange(hostname, withoutBrackets(name));
  const domain = name.replace(/^\*?\./, '');
  return hostname === domain || hostname.endsWith(`.${domain}`);
}

/** Returns the proxy for a target, or `undefined` if the target is reached directly. */
export function proxyFor(target: URL, settings: ProxySettings): URL | undefined {
  const variable = usesTls(target) ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = settings[variable];
  const exceptions = settings.NO_PROXY.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (!value || exceptions.some((entry) => covers(entry, target))) return undefined;
  const address = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  // The value may hold a password, so the message does not quote it.
  throw new Error(`${variable} must be an address such as http://proxy.example.com:3128`);
}
