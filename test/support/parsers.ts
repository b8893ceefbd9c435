import { splitConflicts } from '../../src/base/git/conflict-markers.ts';
import { parseStrictJson } from '../../src/base/strict-json.ts';
import { parseBlocks } from '../../src/engine/planning/blocks.ts';
import { Doc } from '../../src/engine/planning/documents/doc.ts';
import { FORMATS } from '../../src/engine/planning/documents/documents.ts';
import { escapeClosingKeywords, safeText } from '../../src/factory/runs/replies.ts';
import { marksIn, withoutBlocks } from '../../src/factory/thread/blocks.ts';
import { commandIn } from '../../src/factory/thread/commands.ts';
import { recordIn, withoutRecord } from '../../src/factory/thread/records.ts';
import { Masker } from '../../src/fault/log/mask.ts';
import { parseLog, summarizeBlock } from '../../src/fault/log/parse.ts';
import { firstParagraph, gapMarkers, labelledIn, readGuide } from '../../src/ia/files/guide.ts';
import { HeaderReader } from '../../src/ia/matching/log-line.ts';
import { parseLogic } from '../../src/ia/patterns/logic.ts';
import { fillCommand, placeholdersIn } from '../../src/ia/patterns/placeholders.ts';
import { compilePattern } from '../../src/ia/patterns/python-regex.ts';
import { search } from '../../src/ia/patterns/search.ts';
import { evaluate, parseCondition } from '../../src/ia/workflow/conditions.ts';
import { parsePage } from '../../src/kb/pages/page.ts';
import { KeyDecoder } from '../../src/ui/input/keys.ts';
import { END, START } from './site.ts';

const words = (text) => text.split('¦');
export const ODD = words(' ¦\n¦\r\n¦\r¦\t¦\\¦\0¦\uFEFF¦é¦日¦😀¦\ud800¦\u2028¦a¦0¦__proto__¦constructor');
const MARKDOWN = '# ¦## ¦### ¦```¦~~~¦`¦- ¦1. ¦> ¦|¦|---|¦**¦*¦:¦<!--¦-->¦[¦]¦(¦)';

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
  keys: [
    (text) => {
      const decoder = new KeyDecoder();
      return [decoder.feed(text), decoder.flush()];
    },
    words('\x1b¦[¦]¦O¦P¦M¦1;5¦~¦\x07¦\x1b[200~¦\x1b[201~¦\x7f'),
  ],
};
