const MASK = '<masked>';
/** A shorter secret is not remembered, because it would also match ordinary words and numbers. */
const MIN_REMEMBERED_LENGTH = 6;
const MAX_REMEMBERED_LENGTH = 500;
const MAX_REMEMBERED = 200;

const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)[\s\S]*?(?=-----END|$)/g;
/** Matches the words that may come between a keyword and its secret, such as the type of encryption. */
const KIND = String.raw`(?: +(?:\d{1,2}|encrypted|clear(?:text)?|password6?|level|local|remote|ascii|hex|text|(?:hmac-)?md5)(?= +\S))*`;
/** Each pattern matches the text that comes just before a secret. */
const SECRET_PREFIXES = [
  String.raw`\b(?:password|passwd|secret|passphrase|key-string|pre-shared-key|authentication-key|server-key|wpa-psk)(?: +\d+ +md5)?${KIND} +(?!for |address |encryption|is |set$)`,
  String.raw`\b(?:message-digest-key +\d+ +md5|auth +(?:md5|sha\S{0,6})|priv +(?:3?des\S{0,2}|aes(?: +\d{3})?))${KIND} +`,
  String.raw`\b(?:tacacs|radius|isakmp|server-private|pre-shared-key)\b.{0,120}?[ -]key${KIND} +`,
  String.raw`^ {0,20}key +(?!chain |\d+$)(?:\d+ +-- +text +|\d +|encrypted +|clear +)?`,
  String.raw`\b(?:standby|vrrp|glbp|nhrp)\b.{0,12} authentication(?: +text)? +(?!md5)`,
  String.raw`\bsnmp(?:-server)? +(?:community|trap-group)${KIND} +`,
  String.raw`\bpriv +(?:aes-\d{3} +)?(?=0x)`,
  String.raw`\bcommunity-name +`,
  String.raw`\bsnmp-server +host +\S{1,100}(?: +(?:vrf +\S{1,100}|traps|informs|version +\S{1,3}|auth|noauth|priv|encrypted|clear))* +`,
  '(?:password|passwd|secret|token|api[_-]?key|community +(?:name|string|securityname))"? {0,3}[:=] {0,3}"?',
  String.raw`(?=\$\d{1,2}[a-z]?\$)`,
];
const SECRETS = SECRET_PREFIXES.map((prefix) => new RegExp(`(${prefix})(?!${MASK})("[^"\\n]*"|[^\\s"]+)`, 'gim'));
const URL_PASSWORD = /(:\/\/[^\s/:@]{1,100}:)([^\s/]{1,200})(?=@)/g;

/**
 * Masks the secrets in a router's output. It remembers them, so it can also mask them where a workflow repeats them.
 */
export class Masker {
  private readonly seen = new Set<string>();
  private anySeen: RegExp | undefined;

  remember(secret: string): void {
    const { seen } = this;
    const { length } = secret;
    if (length < MIN_REMEMBERED_LENGTH || length > MAX_REMEMBERED_LENGTH) return;
    if (seen.has(secret) || seen.size >= MAX_REMEMBERED) return;
    const choices = [...seen.add(secret)]
      .sort((a, b) => b.length - a.length)
      .map((each) => each.replace(/\W/g, '\\$&'));
    this.anySeen = new RegExp(`(?<![\\w-])(?:${choices.join('|')})(?![\\w-])`, 'g');
  }

  /** Returns the remembered secrets that occur anywhere in the value. */
  secretsIn(value: object): string[] {
    const json = JSON.stringify(value);
    return [...this.seen].filter((secret) => json.includes(JSON.stringify(secret).slice(1, -1)));
  }

  /** Masks the secrets that follow known keywords in a device's output, and remembers them. */
  maskOutput(text: string): string {
    const hide = (_all: string, prefix: string, secret: string): string => {
      if (secret !== MASK) this.remember(secret.replace(/^"|"$/g, ''));
      return prefix + MASK;
    };
    const withoutKeys = text.replace(PRIVATE_KEY, `$1\n${MASK}\n`);
    return [URL_PASSWORD, ...SECRETS].reduce((rest, pattern) => rest.replace(pattern, hide), withoutKeys);
  }

  /**
   * Masks a message or a command, which may quote output. Remembered secrets are masked too, even without a keyword.
   */
  maskMessage(text: string): string {
    const masked = this.maskOutput(text);
    return this.anySeen ? masked.replace(this.anySeen, MASK) : masked;
  }
}
