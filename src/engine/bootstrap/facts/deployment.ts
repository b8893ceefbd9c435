import { posix } from 'node:path';
import { keysOfAll, ownAt } from '../../../base/json.ts';
import { shellQuote } from '../../../base/text.ts';
import { code, folderOf, type ProjectFiles, quote, shortList, textsOf } from '../project-files.ts';
import { wellKnownFileFacts } from './layout.ts';
import type { Fact } from './project.ts';
import { isProductCode, type Projects } from './projects.ts';
import { yamlOf } from './workflows.ts';

const PLATFORMS: [RegExp, string][] = [
  [/(^|\/)Chart\.yaml$/, 'A Helm chart is described in'],
  [/(^|\/)kustomization\.ya?ml$/, 'Kustomize reads'],
  [/^fly\.toml$/, 'Deployments to Fly.io are set up in'],
  [/^vercel\.json$/, 'Deployments to Vercel are set up in'],
  [/^netlify\.toml$/, 'Deployments to Netlify are set up in'],
  [/^wrangler\.toml$/, 'Deployments to Cloudflare Workers are set up in'],
  [/^(heroku\.yml|Procfile)$/, 'The processes to run are listed in'],
  [/^cloudbuild\.yaml$/, 'Google Cloud Build reads'],
  [/^serverless\.ya?ml$/, 'The Serverless Framework reads'],
  [/^systemd\/(?=.*\.service$)/, 'The systemd units are in'],
  [/^k8s\/(?=.*\.ya?ml$)/, 'The Kubernetes manifests are in'],
];

export interface DeploymentFacts {
  targets: Fact[];
  packaging: Fact[];
  monitoring: Fact[];
  /** These are the services that the project runs with. */
  services: Fact[];
}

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
  if (!base || base.includes('$')) return;
  const ports = given('EXPOSE');
  // An image that serves nothing mostly packages a tool, which matters little for a change to the code.
  if (ports.length === 0) return;
  const start = given('ENTRYPOINT').at(-1) ?? given('CMD').at(-1);
  const [health] = given('HEALTHCHECK');
  const folder = shellQuote(folderOf(source));
  const name = posix.basename(source);
  const command = name === 'Dockerfile' ? `docker build ${folder}` : `docker build -f ${shellQuote(source)} ${folder}`;
  const traits = [
    `${code(command)} builds an image from ${code(base.replace(/@sha256:.*/, ''))}`,
    `port ${shortList(ports)}`,
    ...(start && !start.includes('$') ? [`started by ${code(quote(start, 100))}`] : []),
  ];
  found.packaging.push({ text: traits.join(', '), source });
  if (health && health !== 'NONE' && !quote(health, 120).endsWith('…'))
    found.monitoring.push({ text: `Health check: ${code(quote(health, 120))}`, source });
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

function terraformBackends(survey: ProjectFiles): Fact[] {
  return survey.matching(/\.tf$/).flatMap((source) => {
    const backend = /^\s*backend\s+"(\w+)"/m.exec(survey.text(source))?.[1];
    return backend ? { text: `Terraform keeps its state in ${backend}`, source } : [];
  });
}

/** Only the files at the root and beside a main project count. Others mostly serve tests or CI. */
export function readDeploymentFacts(survey: ProjectFiles, { main }: Projects): DeploymentFacts {
  const found: DeploymentFacts = {
    targets: [],
    packaging: [],
    monitoring: [],
    services: [],
  };
  const folders = ['.', ...main.map(({ manifest }) => folderOf(manifest))];
  const beside = (name: RegExp): string[] => survey.matching(name).filter((file) => folders.includes(folderOf(file)));
  for (const file of beside(/(^|\/)(Docker|Container)file$/)) readDockerfile(survey, file, found);
  for (const file of beside(/(^|\/)(docker-)?compose\.ya?ml$/)) readCompose(survey, file, found);
  // Where there is a folder of documents, a host for web sites mostly serves those.
  const isForProduct = (file: string): boolean =>
    isProductCode(file) && !(/^(netlify|vercel)\./.test(file) && survey.below('docs').length > 0);
  found.targets.push(...wellKnownFileFacts(survey, PLATFORMS, isForProduct), ...terraformBackends(survey));
  return found;
}
