import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { groupBy } from '../../../base/groups.ts';
import { isObject, keysOfAll, type MaybeJson, ownAt } from '../../../base/json.ts';
import { shellQuote } from '../../../base/text.ts';
import { kindOf } from '../inputs.ts';
import { wellKnownFileFacts } from './layout.ts';
import {
  code,
  type Fact,
  folderOf,
  type Project,
  type ProjectFiles,
  quote,
  shortList,
  textOf,
  textsOf,
} from './project-files.ts';

const MAX_CI_COMMANDS = 8;
const PLATFORMS: [RegExp, string][] = [
  [/(^|\/)Chart\.yaml$/, 'a Helm chart'],
  [/(^|\/)kustomization\.ya?ml$/, 'Kubernetes, through Kustomize'],
  [/(^|\/)fly\.toml$/, 'Fly.io'],
  [/(^|\/)vercel\.json$/, 'Vercel'],
  [/(^|\/)netlify\.toml$/, 'Netlify'],
  [/(^|\/)wrangler\.toml$/, 'Cloudflare Workers'],
  [/(^|\/)(heroku\.yml|Procfile)$/, 'Heroku, or another host that reads this file'],
  [/(^|\/)cloudbuild\.yaml$/, 'Google Cloud Build'],
  [/(^|\/)serverless\.ya?ml$/, 'the Serverless Framework'],
  [/^systemd\/.*\.service$/, 'a systemd unit'],
  [/^k8s\/.*\.ya?ml$/, 'Kubernetes'],
];

export interface DeploymentFacts {
  targets: Fact[];
  packaging: Fact[];
  runtime: Fact[];
  monitoring: Fact[];
  /** These are the services that the project runs with. */
  services: Fact[];
  ci: Fact[];
  releases: Fact[];
}

const yamlOf = (survey: ProjectFiles, file: string): MaybeJson =>
  survey.parsed(file, (text) => parseYaml(text, { logLevel: 'error', merge: true }));

/** Returns the lines of a Dockerfile's last stage, preceded by those of the stages that it is built on. */
function imageLines(text: string): string[] {
  const stages = new Map<string, string[]>();
  let lines: string[] = [];
  for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
    const [, from, name] = /^\s*from\s+(?:--\S+\s+)*(\S+)(?:\s+as\s+(\S+))?/.exec(line.toLowerCase()) ?? [];
    if (from) lines = [...(stages.get(from) ?? [])];
    if (name) stages.set(name, lines);
    lines.push(line);
  }
  return lines;
}

function readDockerfile(survey: ProjectFiles, source: string, found: DeploymentFacts): void {
  const lines = imageLines(survey.text(source));
  const given = (word: string): string[] =>
    lines.flatMap((line) => new RegExp(`^\\s*${word}\\s+(?:--\\S+\\s+)*(.*)`, 'i').exec(line)?.[1]?.trim() ?? []);
  const base = given('FROM')[0]?.split(/\s+/)[0];
  if (!base) return;
  const ports = given('EXPOSE');
  const start = given('ENTRYPOINT').at(-1) ?? given('CMD').at(-1);
  const [health] = given('HEALTHCHECK');
  const folder = shellQuote(folderOf(source));
  const name = posix.basename(source);
  found.packaging.push({
    text: code(name === 'Dockerfile' ? `docker build ${folder}` : `docker build -f ${shellQuote(source)} ${folder}`),
    source,
  });
  const traits = [
    `An image from ${code(base)}`,
    ...(ports.length > 0 ? [`port ${shortList(ports)}`] : []),
    ...(start ? [`started by ${code(quote(start, 100))}`] : []),
  ];
  found.runtime.push({ text: traits.join(', '), source });
  if (health && health !== 'NONE') found.monitoring.push({ text: `Health check: ${code(quote(health, 120))}`, source });
}

function readCompose(survey: ProjectFiles, source: string, found: DeploymentFacts): void {
  const services = ownAt(yamlOf(survey, source), 'services');
  const images = keysOfAll(services).flatMap((name) =>
    textsOf(ownAt(services, name, 'image')).map((image) => `${quote(name)} from ${code(image)}`),
  );
  if (keysOfAll(services).length > 0)
    found.targets.push({
      text: `${code(`docker compose -f ${shellQuote(source)} up`)} starts ${shortList(keysOfAll(services).map((name) => quote(name)))}`,
      source,
    });
  if (images.length > 0) found.services.push({ text: `Services: ${shortList(images)}`, source });
}

function readCi(survey: ProjectFiles, source: string, found: DeploymentFacts): void {
  const data = /\.ya?ml$/.test(source) ? yamlOf(survey, source) : undefined;
  const jobs = ownAt(data, 'jobs') ?? data;
  const steps = (isObject(jobs) ? Object.values(jobs) : []).flatMap((job) => [
    ...textsOf(ownAt(job, 'script')),
    ...[ownAt(job, 'steps')].flat().flatMap((step) => {
      const command = textOf(ownAt(step, 'run', 'command') ?? ownAt(step, 'run'));
      const [folder = '.'] = [step, ownAt(job, 'defaults', 'run'), ownAt(data, 'defaults', 'run')].flatMap((each) =>
        textsOf(ownAt(each, 'working-directory')),
      );
      if (!command) return [];
      return /^\.\/?$/.test(folder) ? command : `cd ${shellQuote(folder)} && ${command}`;
    }),
  ]);
  // A step of several lines is a script, and a step that mentions a secret must not be copied.
  const commands = [...new Set(steps.map((step) => step.trim()))].filter(
    (step) => step.length < 100 && !/\n|\$\{\{|secret|token|password/i.test(step),
  );
  const events = isObject(ownAt(data, 'on')) ? keysOfAll(ownAt(data, 'on')) : textsOf(ownAt(data, 'on'));
  const runs = commands.length > 0 ? ` runs ${shortList(commands.map(code), MAX_CI_COMMANDS)}` : ' is defined here';
  const eventNames = events.map((event) => quote(event));
  const text = events.length > 0 ? `CI, on ${shortList(eventNames, 4)},${runs}` : `CI${runs}`;
  (/deploy|release|publish/i.test(posix.basename(source)) ? found.releases : found.ci).push({ text, source });
}

export function terraformProjects(survey: ProjectFiles): Project[] {
  return [...groupBy(survey.matching(/\.tf$/), folderOf)].map(([folder, files]) => {
    const text = files.map((file) => survey.text(file)).join('\n');
    const named = (pattern: RegExp): string[] => [...new Set([...text.matchAll(pattern)].map(([, name = '']) => name))];
    const [version] = named(/required_version\s*=\s*"([^"]+)"/g);
    const [backend] = named(/^\s*backend\s+"(\w+)"/gm);
    return {
      manifest: files.find((file) => file.endsWith('main.tf')) ?? files[0] ?? '',
      toolchain: `Terraform${backend ? `, with its state in ${backend}` : ''}`,
      runtime: version && `Terraform ${version}`,
      commands: /(^|\/)modules\//.test(folder) ? [] : [['lint', 'terraform init -backend=false && terraform validate']],
      dependencies: named(/^\s*(?:provider\s+"|resource\s+")([a-z\d]+)[_"]/gm),
      uses: named(/^\s*source\s*=\s*"(\.\.?\/[^"]+)"/gm).map((path) => posix.join(folder, path)),
    };
  });
}

export function readDeploymentFacts(survey: ProjectFiles, projects: Project[]): DeploymentFacts {
  const found: DeploymentFacts = {
    targets: [],
    packaging: [],
    runtime: [],
    monitoring: [],
    services: [],
    ci: [],
    releases: [],
  };
  for (const file of survey.matching(/./)) {
    const kind = kindOf(file);
    if (kind === 'ci') readCi(survey, file, found);
    else if (kind === 'deploy' && /(docker|container)file/i.test(posix.basename(file)))
      readDockerfile(survey, file, found);
    else if (kind === 'deploy' && /compose[^/]*$/.test(file)) readCompose(survey, file, found);
  }
  found.targets.push(...wellKnownFileFacts(survey, PLATFORMS));
  for (const { toolchain, dependencies = [], manifest, commands } of projects)
    if (toolchain.startsWith('Terraform') && commands.length > 0)
      found.targets.push({
        text: `${toolchain}${dependencies.length > 0 ? `, for ${shortList(dependencies)}` : ''}`,
        source: manifest,
      });
  return found;
}
