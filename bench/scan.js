import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, median, ratioRow, timed, timedWithMemory } from './measure.js';
import { write } from './stores.js';

const ROUNDS = 5;
const SIGNATURES = 200;
const LINES = 1_000_000;
const BLOCK = 10_000;
const FACILITIES = [
  'ROUTING-BGP',
  'ROUTING-OSPF',
  'PKT_INFRA-LINK',
  'PLATFORM-ENVMON',
  'L2-BFD',
  'SECURITY-SSHD',
  'MGBL-CONFIG',
  'OS-SYSLOG',
  'IP-DHCPD',
  'FABRIC-FIA',
];
const NOUNS = ['PEER', 'PORT', 'LINK', 'ROUTE', 'QUEUE', 'POWER', 'SENSOR', 'SESSION', 'TABLE', 'CLOCK'];
const STATES = ['DOWN', 'LOST', 'FULL', 'ERROR', 'UP', 'READY', 'CHANGED', 'INFO'];
/** Each a pattern, a message that it matches, and one under the same mnemonic that it does not. */
const SHAPES = [
  [
    String.raw`neighbor (\d+\.\d+\.\d+\.\d+) Down - (?:hold time expired|reset)`,
    (n) => `neighbor 192.0.2.${n} Down - hold time expired`,
    (n) => `neighbor 192.0.2.${n} Up`,
  ],
  [
    String.raw`Interface (\S+), changed state to [Dd]own`,
    (n) => `Interface TenGigE0/0/0/${n}, changed state to Down`,
    (n) => `Interface TenGigE0/0/0/${n}, changed state to Up`,
  ],
  [
    String.raw`.*location (\d+/\w+) reads \d+ over the limit`,
    (n) => `sensor 3 at location 0/PM${n} reads 91 over the limit`,
    (n) => `sensor 3 at location 0/PM${n} reads 40`,
  ],
];

/** The first 200 have a signature. The other 600 share their facilities and words. */
const mnemonicOf = (at) =>
  `${FACILITIES[at % 10]}-${3 + (at % 3)}-${NOUNS[Math.floor(at / 10) % 10]}_${STATES[Math.floor(at / 100)]}`;
const patternOf = (at) => String.raw`%${mnemonicOf(at)}\s*: ${SHAPES[at % 3][0]}`;

function signatureText(at, number) {
  const [count, period] = at % 4 === 0 ? [3, 600] : [1, 0];
  return `schema_version: "0.0.1"
metadata:
  name: FAULT_${at}
  id: FS${number}
  alert_def_id: AD${number}
  version: "1.0.0"
  description: A signature for the benchmark.
  severity: MAJOR
  component: CHASSIS
  created_date: "2026-01-01"
  modified_date: "2026-01-01"
  author: Benchmark
  tags: [benchmark]
conditions:
  logic: "E1"
  events:
    - event:
        id: "E1"
        type: syslog
        path: syslog
        message_type: ${mnemonicOf(at)}
        message_sample: "%${mnemonicOf(at)} : ${SHAPES[at % 3][1](1)}"
        evaluation:
          type: regex
          value: '${patternOf(at)}'
          parameters:
            - {type: extract_to_variable, name: place, source: "match.group(1)"}
        match_count: ${count}
        match_period: ${period}
`;
}

/** Of a hundred lines one matches, and one more has a signature's mnemonic but does not. */
export function lineOf(at) {
  const mixed = Math.imul(at, 2654435761) >>> 8;
  const kind = at % 100 < 2 ? mixed % SIGNATURES : SIGNATURES + (mixed % 600);
  const stamp = new Date(Date.UTC(2026, 0, 10) + at * 20).toISOString();
  const message = SHAPES[kind % 3][at % 100 === 0 ? 1 : 2]((mixed >> 9) % 4);
  return `Jan ${stamp.slice(8, 10)} ${stamp.slice(11, 23)} edge-${(mixed >> 12) % 5} proc[${1000 + (kind % 50)}]: %${mnemonicOf(kind)} : ${message}\n`;
}

function writeLog(path, lines) {
  for (let start = 0; start < lines; start += BLOCK)
    appendFileSync(path, Array.from({ length: BLOCK }, (_, at) => lineOf(start + at)).join(''));
}

export function writeSignatures(cwd) {
  for (let at = 0; at < SIGNATURES; at++) {
    const number = String(at + 1001).padStart(6, '0');
    write(cwd, `intelligence-artifacts/AD${number}-fault/FS${number}-FAULT.yml`, signatureText(at, number));
  }
}

export async function benchScan(folder, env) {
  const ripgrep = process.env.RIPGREP ?? 'rg';
  if (spawnSync(ripgrep, ['--version']).error)
    return [{ task: 'Scan', result: 'not measured', target: 'install ripgrep, or set RIPGREP', met: false }];
  const cwd = join(folder, 'scan');
  mkdirSync(cwd);
  execFileSync('git', ['init'], { cwd, env, stdio: 'ignore' });
  const all = [...Array(SIGNATURES).keys()];
  writeSignatures(cwd);
  write(cwd, 'patterns', all.map((at) => `${patternOf(at)}\n`).join(''));
  writeLog(join(cwd, 'small.log'), LINES);
  writeLog(join(cwd, 'large.log'), 10 * LINES);

  // What the matcher must find, worked out with no prefilter: each device, signature and place that a plain signature hits.
  const plain = all.filter((at) => at % 4 !== 0).map((at) => [at, new RegExp(patternOf(at))]);
  const hitLines = readFileSync(join(cwd, 'small.log'), 'latin1')
    .split('\n')
    .filter((_, at) => at % 100 === 0);
  const hits = hitLines.filter((line) => plain.some(([, regex]) => regex.test(line))).length;
  const scan = (log) => () => {
    const { ms, stdout, megabytes } = timedWithMemory(['ia', 'scan', log, '--json'], { cwd, env });
    const raised = JSON.parse(stdout).faults.filter(({ fault_name: name }) => name.slice(6) % 4 !== 0);
    const found = raised.reduce((sum, { repeats }) => sum + 1 + repeats, 0);
    if (log === 'small.log' && found !== hits) throw new Error(`The scan found ${found} hits, and there are ${hits}`);
    return { ms, megabytes };
  };
  const grep = () => {
    const result = timed(ripgrep, ['-c', '-f', 'patterns', 'small.log'], { cwd, env });
    if (Number(result.stdout) !== LINES / 100) throw new Error(`ripgrep counted ${result.stdout}${result.stderr}`);
    return result;
  };
  const mine = (log) => () => timedWithMemory(['ia', 'mine', log], { cwd, env });
  const samples = {
    ...(await interleaved(ROUNDS, {
      grep,
      small: scan('small.log'),
      large: scan('large.log'),
      mined: mine('small.log'),
    })),
    minedLarge: [mine('large.log')()],
  };
  const ms = (name) => median(samples[name].map((sample) => sample.ms));
  const memoryRow = (task, name, limit = 200) => {
    const megabytes = Math.max(...samples[name].map((sample) => sample.megabytes));
    return { task, result: `${megabytes.toFixed(0)} MB`, target: `under ${limit} MB`, met: megabytes < limit };
  };
  return [
    ratioRow('Scan of a million lines with 200 signatures', ms('small'), 'rg -c -f', ms('grep'), 2),
    ratioRow('Scan of ten million lines', ms('large'), 'one million', ms('small'), 10),
    memoryRow('Peak memory, a million lines', 'small'),
    memoryRow('Peak memory, ten million lines', 'large'),
    ratioRow('Mining a million lines', ms('mined'), 'ia scan', ms('small'), 3),
    ratioRow('Mining ten million lines', ms('minedLarge'), 'one million', ms('mined'), 10),
    memoryRow('Peak memory of that', 'minedLarge', 300),
  ];
}
