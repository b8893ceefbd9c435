import { type Command, Option } from 'commander';
import { TendError } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { add, addScreenGroup, changingFiles, commandsFrom, DRY_RUN, repeated, wholeNumber } from './define.ts';
import { pathFrom } from './options.ts';

const withAlertOptions = (command: Command): Command =>
  command
    .option('--alert <id>', "the alert's id")
    .option('--device <name>', 'the device')
    .option('--var <name=value>', 'a variable of the alert', repeated);

function addRunning(group: Command): void {
  const command = commandsFrom(group, () => import('./fault-running.ts'));
  command('serve', 'take alerts over HTTP, and run their repairs', 'tend fault serve --port 8080')
    .option('--port <port>', 'by default INGEST_PORT, or 8080; 0 takes a free one', wholeNumber)
    .option('--host <address>', '127.0.0.1 by default; any but loopback needs WEBHOOK_SECRET');
  withAlertOptions(
    command(
      'run [alert]',
      'run the repair for one alert: a file, a log line, or - for stdin',
      'tend fault run alerts/bgp-shutdown.json',
    ),
  ).option('--dry-run', 'only read from the device, stop at the first change, and keep nothing');
  withAlertOptions(
    add(
      group,
      'send [alert]',
      'post an alert to the relay',
      'tend fault send --alert AD000101 --device edge-1 --var neighbor_ip=203.0.113.2 --var vrf_name=default',
      async () => (await import('./fault.ts')).send,
    ),
  )
    .option('--api <url>', "the relay; by default, this repository's")
    .option('--dry-run', 'print the body, and post nothing');
}

function addFollowing(group: Command): void {
  const command = commandsFrom(group, () => import('./fault.ts'));
  command('list', 'list the sessions, first those that need a person', 'tend fault list --json');
  command('show <session>', 'print a session, and the commands that wait for approval', 'tend fault show edge-1');
  add(
    group,
    'tail [session]',
    "follow a session's log, or any log file",
    'tend fault tail edge-1',
    async () => (await import('./fault-tail.ts')).tail,
  )
    .option('--no-follow', 'print what is there, and end')
    .option(
      '--lines <count>',
      'start this many lines from the end; 1000 by default, or the whole of a session',
      wholeNumber,
    );
  command(
    'approve <session>',
    'let the commands that wait be sent',
    'tend fault approve edge-1 --digest 5f2c9be0a1d47c36',
  )
    .option('--digest <digest>', 'required: that of the commands which you have read, from `tend fault show`')
    .option(...DRY_RUN);
  command('deny <session>', 'refuse the commands that wait', 'tend fault deny edge-1 --reason "planned work"')
    .option('--reason <text>', 'for the log')
    .option('--digest <digest>', 'only if this is the request that waits')
    .option(...DRY_RUN);
  command('stop <session>', 'end a session before its next command', 'tend fault stop edge-1').option(...DRY_RUN);
  command('ack [session...]', 'take sessions that ended badly out of the inbox', 'tend fault ack edge-1')
    .option('--all', 'all of them')
    .option(...DRY_RUN);
}

function addDevices(group: Command): void {
  const devices = group.command('device').description('keep the inventory in tend.config.yml');
  devices.addHelpText(
    'after',
    '\nExample:\n  tend fault device add edge-1 --host 192.0.2.1 --user netops --platform frr',
  );
  const addDevice = add(
    devices,
    'add <name>',
    'record a device, and confirm its host key',
    'tend fault device add edge-1 --host 192.0.2.1 --user netops --platform frr',
    async () => (await import('./fault-devices.ts')).addDevice,
  )
    .addOption(new Option('--via <way>', 'ssh by default').choices(['ssh', 'radkit', 'simulated']))
    .option('--host <host>', 'its name or address')
    .option('--port <port>', '22 by default', wholeNumber)
    .option('--user <name>', 'the login')
    .option('--platform <name>', "frr, iosxr or iosxe; by default, the signature's os_versions decide")
    .option('--host-key <fingerprint>', 'the SHA256:… that you expect, in place of being asked')
    .option('--password-env <name>', 'the variable with its password; TEND_DEVICE_PASSWORD by default')
    .option('--key-file <file>', 'a private key, in place of a password')
    .option('--log-command <command>', 'the show command that prints its log')
    .option('--log-file <file>', 'a syslog file with its lines');
  changingFiles(addDevice);
}

export function addFaults(program: Command): void {
  add(
    program,
    'faults [file]',
    'open the Faults screen, or follow any log file in it',
    'tend faults /var/log/syslog',
    async () => async (options, file) => {
      if (group.commands.some((command) => command.name() === file) && !statOf(pathFrom(options, file)))
        throw new TendError(`did you mean \`tend fault ${file}\`?`);
      return (await import('./workbench.ts')).openFaults(options, file);
    },
  );
  const group = addScreenGroup(
    program,
    'fault',
    'run live repairs, follow them, and approve their commands',
    'tend fault list',
    'faults',
  );
  addRunning(group);
  addFollowing(group);
  addDevices(group);
}
