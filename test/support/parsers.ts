import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { splitConflicts } from '../../src/base/git/conflict-markers.ts';
import { parseStrictJson } from '../../src/base/strict-json.ts';
import { claimsIn } from '../../src/engine/bootstrap/claims/read.ts';
import { findHunks } from '../../src/engine/conflicts/hunks.ts';
import { parseBlocks } from '../../src/engine/planning/blocks.ts';
import { Doc } from '../../src/engine/planning/documents/doc.ts';
import { FORMATS } from '../../src/engine/planning/documents/documents.ts';
import { escapeClosingKeywords, safeText } from '../../src/factory/runs/replies.ts';
import { marksIn, withoutBlocks } from '../../src/factory/thread/blocks.ts';
import { commandIn } from '../../src/factory/thread/commands.ts';
import { recordIn, withoutRecord } from '../../src/factory/thread/records.ts';
import { alertFrom, parseBody } from '../../src/fault/alerts/alert.ts';
import { alertsInGroup } from '../../src/fault/alerts/alertmanager.ts';
import { Masker } from '../../src/fault/log/mask.ts';
import { parseLog, summarizeBlock } from '../../src/fault/log/parse.ts';
import { SyslogFrames } from '../../src/fault/relay/sources/syslog-frames.ts';
import { readArtifact } from '../../src/ia/files/artifact.ts';
import { firstParagraph, gapMarkers, labelledIn, readGuide } from '../../src/ia/files/guide.ts';
import { HeaderReader } from '../../src/ia/matching/log-line.ts';
import { parseLogic } from '../../src/ia/patterns/logic.ts';
import { fillCommand, placeholdersIn } from '../../src/ia/patterns/placeholders.ts';
import { compilePattern } from '../../src/ia/patterns/python-regex.ts';
import { search } from '../../src/ia/patterns/search.ts';
import { evaluate, parseCondition } from '../../src/ia/workflow/conditions.ts';
import { parsePage } from '../../src/kb/pages/page.ts';
import { defaultSettings } from '../../src/screens/shell/personal-settings.ts';
import { readSettingsFile } from '../../src/screens/shell/settings-file.ts';
import { KeyDecoder } from '../../src/ui/input/keys.ts';
import { END, START } from './site.ts';

const words = (text) => text.split('¦');
export const ODD = words(' ¦\n¦\r\n¦\r¦\t¦\\¦\0¦\uFEFF¦é¦日¦😀¦\ud800¦\u2028¦a¦0¦__proto__¦constructor');
const MARKDOWN = '# ¦## ¦### ¦```¦~~~¦`¦- ¦1. ¦> ¦|¦|---|¦**¦*¦:¦<!--¦-->¦[¦]¦(¦)';
const YAML = '\n  ¦\n    ¦- ¦: ¦[¦]¦{¦}¦,¦&a ¦*a¦<<: ¦!!binary ¦|¦"¦~¦yes¦1e9¦---\n';
const ALERT_KEYS = words(
  'alertname¦device¦instance¦alert_def_id¦device_name¦alert_vars¦raw_message¦incident_id¦_time¦__proto__',
);
const jsonOf = (text) => (/^(null|\[\]|\{\}|1e999|0)$/.test(text) ? text : JSON.stringify(text));

/** Each parser of our own, with the pieces that mean something to it. */
export const PARSERS = {
  conditions: [
    (text) => evaluate(parseCondition(text), { a: 1, b: [1], c: { d: 'x' } }),
    words(`(¦)¦not ¦ and ¦ or ¦ in ¦==¦!=¦<¦>=¦'¦"¦b¦c.d¦1.5¦-¦e9¦None¦True¦[¦]¦{{¦}}¦\\x¦\\u¦default`),
  ],
  'signature logic': [parseLogic, words('(¦)¦NOT ¦ AND ¦ OR ¦ and ¦E1¦E2¦!¦&&')],
  'regular expressions': [
    (text) => search(compilePattern(text), ''),
    words(
      '(¦)¦(?:¦(?P<n>¦(?P=n)¦(?i)¦(?x)¦(?s:¦(?<=¦(?!¦(?#¦[¦[^¦]¦-¦{¦}¦{,3}¦{99999999999}¦*¦+¦?¦|¦^¦$¦.¦#¦\\A¦\\Z¦\\b¦\\W¦\\1¦\\7¦\\x¦\\N{¦\\U¦FFFFFFFF',
    ),
  ],
  placeholders: [
    (text) => [placeholdersIn(text), fillCommand(text, { variables: { a: 'x', b: { c: 1 } }, floats: [] })],
    words('{{¦}}¦{¦}¦b.c¦.¦|¦{%'),
  ],
  'conflict markers': [
    (text) => splitConflicts(text, 'file'),
    words('<<<<<<< a\n¦||||||| b\n¦=======\n¦>>>>>>> c\n¦<¦=¦>¦|¦<<<<<<<<< d\n¦=========\n¦>>>>>>>>> e\n'),
  ],
  'strict JSON': [
    (text) => parseStrictJson(text, 'file'),
    words('{¦}¦[¦]¦"¦"a":¦,¦1e999¦12345678901234567890¦-¦null¦//'),
  ],
  'commit blocks': [
    parseBlocks,
    words(
      `---ci---\n¦---/ci---\n¦phase: ¦decisions:\n¦lessons:¦requirements:\n¦  ¦- ¦id: ¦covered: ¦[¦]¦{¦,¦"¦'¦#¦&a ¦*a¦|¦\`\`\``,
    ),
  ],
  'spec blocks and commands': [
    (text) => [
      marksIn(text),
      withoutBlocks(text),
      recordIn(text),
      withoutRecord(text),
      commandIn(text, '@agent'),
      escapeClosingKeywords(safeText(text)),
    ],
    [
      START,
      END,
      ...words(`${MARKDOWN}¦opencode:spec:¦<!-- tend:run ¦<sub>¦{"v":1}¦@agent ¦build ¦--spec ¦fixes ¦#1¦http://`),
    ],
  ],
  'session logs': [
    (text) => parseLog(text).blocks.map(summarizeBlock),
    words(`${MARKDOWN}¦2026-01-02T03:04:05Z¦ — ¦STEP_START¦APPROVAL¦- **Commands:**¦  - `),
  ],
  'syslog headers': [
    (text) => new HeaderReader(new Date(0)).read(text),
    words('<13>¦1 ¦Jan ¦Feb 31 ¦2026-13-45¦T¦25:61:61¦03:04:05¦.123¦+99:99¦UTC¦: ¦%A-1-B¦RP/0/¦r1 '),
  ],
  secrets: [
    (text) => new Masker().maskMessage(text),
    words(
      'password ¦secret 5 ¦key ¦md5 ¦tacacs ¦snmp-server host ¦vrf ¦7 ¦"¦://¦:¦@¦$1$¦token=¦-----BEGIN PRIVATE KEY-----¦-----END',
    ),
  ],
  'links and pages': [
    (text) => parsePage('a.md', text),
    words(`${MARKDOWN}¦[[¦]]¦![[¦\\|¦#¦^¦%%¦$$¦---\n¦tags: ¦[!note]¦%zz¦.md¦<¦>`),
  ],
  guides: [
    (text) => {
      const guide = readGuide(text);
      return [
        gapMarkers(text),
        guide.sections.map((section) => [labelledIn(guide, section), firstParagraph(guide, section)]),
      ];
    },
    words(`${MARKDOWN}¦Step 1¦Overview¦TODO¦[GAP`),
  ],
  'planning documents': [
    (text) => Object.values(FORMATS).map(({ read }) => read(new Doc(text))),
    words(
      `${MARKDOWN}¦## Phases\n¦## v1 Requirements\n¦### Phase 1: ¦- [x] ¦**A-01**¦**Depends on**: ¦Phase 2.1¦**Status**: ¦, `,
    ),
  ],
  'conflict hunks': [
    (text) => findHunks(text, 'file', { ours: 'a\n=======\n', base: 'a\n', theirs: '0\n' }),
    words('<<<<<<< ours\n¦||||||| base\n¦=======\n¦>>>>>>> theirs\n¦<<<<<<<¦=======¦>>>>>>>¦<<<<<<<<< inner\n¦a\n¦0\n'),
  ],
  'syslog frames': [
    (text) => {
      const frames = new SyslogFrames();
      return text.split('^').map((chunk) => frames.push(Buffer.from(chunk)));
    },
    words('^¦1 ¦12 ¦99999999999 ¦007 ¦<¦<34>¦<34>1 ¦>¦-¦[¦]'),
  ],
  'alert bodies': [
    (text) => {
      const members = text
        .split('^')
        .map((part, at) => `${JSON.stringify(ALERT_KEYS[(part.length + at) % ALERT_KEYS.length])}: ${jsonOf(part)}`);
      const object = `{${members.join()}}`;
      const item = `{"status": "firing", "labels": ${object}, "annotations": ${object}, "startsAt": ${jsonOf(text)}}`;
      return [
        alertsInGroup(parseBody(`{"alerts": [${item}, ${object}]}`, 'body'), () => 'AD000101', 0),
        alertFrom(parseBody(`{"result": ${object}}`, 'body'), 0),
      ];
    },
    words('^¦^¦null¦[]¦{}¦1e999¦AD000101¦edge-1¦../¦2026-01-01T00:00:00Z¦=¦,'),
  ],
  'tend.yml': [
    (text) => readArtifact('group/tend.yml', () => text),
    words(`${YAML}¦version: 1\n¦signature:¦must_match:¦changes:¦rollback:¦confirm_within:¦tests:¦refused:`),
  ],
  'instruction files': [
    claimsIn,
    words(
      `${MARKDOWN}¦\`\`\`sh\n¦---\nglobs: ¦src/¦a.ts¦../¦├── ¦│   ¦└── ¦npm run ¦make ¦cd ¦ && ¦"¦'¦$(¦@¦Node ¦20¦ in ¦tend-ignore¦{¦}`,
    ),
  ],
  'personal settings': [
    (text) => {
      const file = join(tmpdir(), `tend-settings-${process.pid}.yml`);
      writeFileSync(file, text);
      try {
        return readSettingsFile(defaultSettings(file));
      } finally {
        rmSync(file);
      }
    },
    words(`${YAML}¦mouse:¦colors:¦keys:¦review:¦ours:¦ctrl+¦bright blue¦#ff0000`),
  ],
  keys: [
    (text) => {
      const decoder = new KeyDecoder();
      return [decoder.feed(text), decoder.flush()];
    },
    words('\x1b¦[¦]¦O¦P¦M¦1;5¦~¦\x07¦\x1b[200~¦\x1b[201~¦\x7f'),
  ],
};
