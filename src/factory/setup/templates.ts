import manifest from '../../../package.json' with { type: 'json' };
import { BOT_TOKEN, IN_CONTAINER, URL_VARIABLE } from '../places.ts';

const OPENCODE = 'opencode-ai@1.19.5';
const TARBALL = `${manifest.name}-${manifest.version}.tgz`;
/** One job may answer a plan and then a build. */
const RUNS_PER_JOB = 3;

export interface Workflow {
  /** The forge's own folder is `.forgejo` or `.gitea`. */
  home: string;
  /** This is the folder of workflows that the forge reads. */
  folder: string;
  image: string;
  bot: string | undefined;
  providerKey: string;
  runMinutes: number;
  isReusable: boolean;
}

const expression = (text: string): string => `\${{ ${text} }}`;

const EVENTS = `on:
  issues:
    types: [opened, labeled]
  issue_comment:
    types: [created]
  pull_request_review:
    types: [submitted]
`;

/**
 * Returns a condition that skips the bot's events. tend ignores them anyway, so this only saves starting a container.
 */
const unlessBot = ({ bot }: Workflow): string =>
  bot ? `    if: ${expression(`github.event.sender.login != '${bot.replaceAll("'", "''")}'`)}\n` : '';

/** Returns the job. It has no concurrency group, because tend has its own lock and a group drops waiting jobs. */
const job = ({
  image,
  providerKey,
  runMinutes,
  home,
}: Workflow): string => `    runs-on: ${home === '.gitea' ? 'ubuntu-latest' : 'docker'}
    timeout-minutes: ${Math.ceil(RUNS_PER_JOB * runMinutes)}
    container:
      image: ${JSON.stringify(image)}
    steps:
      # The event goes over as a file, so that no text of an issue reaches the shell.
      - run: tend factory event "$GITHUB_EVENT_PATH"
        env:
          ${URL_VARIABLE}: ${expression('github.server_url')}
          ${BOT_TOKEN}: ${expression(`secrets.${BOT_TOKEN}`)}
          ${providerKey}: ${expression(`secrets.${providerKey}`)}
`;

const dockerfile = ({
  image,
  home,
}: Workflow): string => `# Put ${TARBALL}, from \`npm pack\` in a clone of tend, beside this file. Then:
#   docker build --tag ${image} ${home}/agent && docker push ${image}
# Add what your project needs to build and test. Secrets come from the workflow, and never belong here.
FROM node:22-bookworm-slim
RUN apt-get update \\
  && apt-get install --yes --no-install-recommends ca-certificates git ripgrep \\
  && rm -rf /var/lib/apt/lists/*
COPY ${TARBALL} /tmp/
RUN npm install --global ${OPENCODE} /tmp/${TARBALL} && rm /tmp/${TARBALL}
ENV ${IN_CONTAINER}=1 OPENCODE_DISABLE_AUTOUPDATE=1
USER node
WORKDIR /home/node
`;

/** Returns the text of each file, by path. */
export function templatesFor(workflow: Workflow): Record<string, string> {
  const { home, folder, providerKey, isReusable } = workflow;
  const secrets = [BOT_TOKEN, providerKey];
  const reusable = `${folder}/agent-run.yml`;
  const opening = `name: agent\n${EVENTS}jobs:\n  agent:\n${unlessBot(workflow)}`;
  const call = `    uses: ./${reusable}\n    secrets:\n${secrets.map((name) => `      ${name}: ${expression(`secrets.${name}`)}\n`).join('')}`;
  const called = `name: agent run\non:\n  workflow_call:\n    secrets:\n${secrets.map((name) => `      ${name}:\n        required: true\n`).join('')}`;
  return {
    [`${folder}/agent.yml`]: opening + (isReusable ? call : job(workflow)),
    ...(isReusable && { [reusable]: `${called}jobs:\n  agent:\n${job(workflow)}` }),
    [`${home}/agent/Dockerfile`]: dockerfile(workflow),
  };
}
