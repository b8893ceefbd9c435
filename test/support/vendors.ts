import { FaultRepo } from './faults.ts';
import { startRouter } from './router.ts';

const IOS = {
  prompts: ['edge-1#', 'edge-1(config)#'],
  enter: /^configure terminal$/,
  leave: /^end$/,
  show: 'show running-config',
};
const JUNOS_PENDING = '\n# commit confirmed will be rolled back in 2 minutes';

/** Each entry has what the vendor's public documents and transcripts say about its commits and its timer. */
const VENDORS = {
  frr: { ...IOS, saved: 'Building Configuration...\nConfiguration saved to /etc/frr/bgpd.conf\n' },
  nxos: { ...IOS, header: (at) => `!Command: show running-config\n!Time: ${at}\n` },
  iosxe: {
    ...IOS,
    enter: /^configure terminal( revert timer \d+)?$/,
    header: (at) =>
      `Building configuration...\n\nCurrent configuration : ${at} bytes\n! Last configuration change at ${at}\n`,
    timer: (line) => 60 * Number(/revert timer (\d+)/.exec(line)?.[1]),
    started: 'Rollback Confirmed Change: Backing up current running config to flash:archive-1\n',
    confirm: /^configure confirm$/,
    late: '%No Rollback Confirmed Change pending\n',
  },
  iosxr: {
    ...IOS,
    prompts: ['RP/0/RP0/CPU0:edge-1#', 'RP/0/RP0/CPU0:edge-1(config)#'],
    leave: /^(end|abort)$/,
    header: (at) => `Building configuration...\n!! Last configuration change at ${at} by netops\n`,
    commit: /^commit/,
    timer: (line) => Number(/^commit confirmed (\d+)/.exec(line)?.[1]),
    confirm: /^commit$/,
    confirmed: '% Confirming commit for trial session.\n',
    needsOneLogin: true,
  },
  eos: {
    ...IOS,
    prompts: ['edge-1#', 'edge-1(config-s-tend)#'],
    enter: /^configure session( \S+)?$/,
    leave: /^(commit|abort)/,
    commit: /^commit/,
    timer: (line) => Date.parse(`1970-01-01T${/^commit timer (\S+)/.exec(line)?.[1]}Z`) / 1000,
    confirm: /^configure session \S+ commit$/,
  },
  junos: {
    prompts: ['\nnetops@edge-1> ', '\n[edit]\nnetops@edge-1# '],
    enter: /^configure (private|exclusive)$/,
    leave: /^exit configuration-mode$/,
    show: 'show configuration | display set',
    commit: /^commit/,
    committed: 'commit complete\n',
    timer: (line) => 60 * Number(/^commit confirmed (\d+)/.exec(line)?.[1]),
    started: 'commit confirmed will be automatically rolled back in 2 minutes unless confirmed\n',
    confirm: /^commit$/,
    confirmed: 'commit complete\n',
    pending: JUNOS_PENDING,
  },
};

/**
 * Starts a stand-in that keeps a configuration, in which `no X` removes the line `X`. `device.replies` overrides its
 * answer to a line, and `device.skip(seconds)` moves the clock that it shares with the program.
 */
export async function withVendor(platform, settings = {}, faults = undefined) {
  const vendor = VENDORS[platform];
  let shift = 0;
  let reads = 0;
  const now = () => Date.now() + shift;
  const device = {
    config: ['hostname edge-1', 'username netops secret 0 hunter2hunter2'],
    replies: {},
    timer: undefined,
    skip: undefined,
  };
  device.skip = (seconds) => {
    shift += 1000 * seconds;
  };
  const undo = () => Object.assign(device, { config: device.timer.config, timer: undefined });
  const apply = (line) => {
    device.config = line.startsWith('no ')
      ? device.config.filter((each) => each !== line.slice(3))
      : [...new Set([...device.config, line])];
  };
  const configure = (line, session) => {
    const seconds = vendor.timer?.(line);
    if (device.timer && vendor.confirm.test(line) && (!vendor.needsOneLogin || device.timer.session === session)) {
      device.timer = undefined;
      return vendor.confirmed;
    }
    if (seconds) device.timer = { until: now() + 1000 * seconds, config: device.config, session };
    if (seconds && vendor.needsOneLogin) session.onClose = () => device.timer && undo();
    const isCommit = vendor.commit?.test(line);
    if (isCommit) for (const each of session.candidate.splice(0)) apply(each);
    if (vendor.enter.test(line)) Object.assign(session, { candidate: [], isOpen: true });
    else if (vendor.leave.test(line)) session.isOpen = false;
    else if (session.isOpen && !isCommit) vendor.commit ? session.candidate.push(line) : apply(line);
    return `${(seconds && vendor.started) || ''}${(isCommit && vendor.committed) || ''}`;
  };
  const answer = async (line, session) => {
    if (device.timer && now() >= device.timer.until) undo();
    const given = device.replies[line];
    const special = await (typeof given === 'function' ? given() : given);
    if (special !== undefined) return special;
    if (line === vendor.show) return `${vendor.header?.(++reads) ?? ''}${device.config.join('\n')}\n`;
    if (line === 'write memory') return vendor.saved;
    const reply = /^(show|terminal|set cli) /.test(line) ? '' : configure(line, session);
    session.prompt = `${(device.timer && vendor.pending) || ''}${vendor.prompts[Number(Boolean(session.isOpen))]}`;
    return reply;
  };
  const [repo, router] = [new FaultRepo(), await startRouter(answer, { prompt: vendor.prompts[0] })];
  repo.now = now;
  repo.useRouter(router, { platform, ...settings }, faults);
  const sent = () => router.lines.filter((line) => !/^(show|terminal|set cli) /.test(line));
  return { repo, router, device, sent, first: [...device.config] };
}
