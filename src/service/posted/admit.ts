import { boundPatterns, type PatternField } from '../../job/bound-patterns.ts';
import { LIBRARY } from '../../job/front-end.ts';
import { checkManifest } from '../../job/manifest/check-manifest.ts';
import { createManifestJob } from '../../job/manifest/create-job.ts';
import { fieldName, ManifestError, type Path } from '../../job/manifest/manifest-error.ts';
import type { Config, Manifest } from '../../job/manifest/schema.ts';
import { withPlaces } from '../../job/manifest/with-places.ts';
import type { Job, MeiliDestination } from '../../model/job.ts';
import { Naming } from '../../url/naming.ts';
import { SERVICE_LIMITS } from '../limits.ts';
import { invalid, ServiceError } from '../service-error.ts';
import { checkAllowed } from './allowlist.ts';
import { jobFolder } from './job-folder.ts';
import { withServerMeili } from './server-meili.ts';
import { conceal, type Definition, reveal, type Vault } from './vault.ts';

const MAX_DEPTH = 16;

/** What the server decides for every job. */
export interface Policy {
  dataDir: string;
  meili?: MeiliDestination;
  redis?: string;
  browserPath?: string;
  publicOnly: boolean;
  /** How many runs may be running at once. */
  maxRuns: number;
}

/** Checks posted content, and gives it the form in which it is stored. `vault` is what the job has kept so far. */
export async function admit(id: string, given: unknown, vault: Vault, policy: Policy): Promise<Definition> {
  checkPlainContent(given);
  const { content, kept } = reveal(given, vault);
  const { manifest, job } = await createPostedJob(id, content, policy);
  const naming = new Naming(job);
  const sites = new Set(job.seeds.map((url) => naming.siteOf(url)));
  if (sites.size > SERVICE_LIMITS.sitesPerJob) {
    throw invalid(['config', 'seeds'], `must be on at most ${SERVICE_LIMITS.sitesPerJob} sites`);
  }
  return { ...conceal(manifest, kept, vault), sites: [...sites] };
}

/** Each run makes its `Job` anew, so it is held to the rules of the server as it is then. */
export async function createPostedJob(
  id: string,
  content: unknown,
  policy: Policy,
): Promise<{ manifest: Manifest; job: Job }> {
  const { dataDir, meili, redis, browserPath, publicOnly } = policy;
  try {
    const manifest = checkManifest(content);
    checkAllowed(manifest);
    checkSizes(manifest);
    const folder = jobFolder(dataDir, id);
    const { job } = await createManifestJob(manifest, { folder, confined: true, frontEnd: LIBRARY });
    checkActions(job, folder);
    const bounded = withBoundPatterns(job, manifest.config);
    return {
      manifest,
      job: { ...withServerMeili(bounded, manifest.config, meili), dataDir, redis, browserPath, publicOnly },
    };
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    throw new ServiceError('invalid', error.message, error.path.length > 0 ? fieldName(error.path) : undefined);
  }
}

function checkSizes({ name, labels = {}, config }: Manifest): void {
  const { concurrency, nameLength, labelsPerJob } = SERVICE_LIMITS;
  if (name.length > nameLength) throw invalid(['name'], `must have at most ${nameLength} characters`);
  const texts = Object.entries(labels);
  if (texts.length > labelsPerJob || texts.flat().some(({ length }) => length > nameLength)) {
    throw invalid(
      ['labels'],
      `must be at most ${labelsPerJob}, with names and values of up to ${nameLength} characters`,
    );
  }
  if ((config.fetcher?.concurrency ?? 0) > concurrency) {
    throw invalid(['config', 'fetcher', 'concurrency'], `must be at most ${concurrency}`);
  }
}

/** Refuses the job's folder as a file's path: the temporary file beside it would be outside the folder. */
function checkActions({ pipelines = [] }: Job, folder: string): void {
  for (const [index, { actions }] of pipelines.entries()) {
    const at = actions.findIndex((action) => action.kind !== 'to_blob' && 'path' in action && action.path === folder);
    if (at >= 0) throw invalid(['config', 'pipelines', index, 'actions', at, 'params', 'file'], 'must name a file');
  }
}

function withBoundPatterns(job: Job, { filters = [] }: Config): Job {
  const filter = ['config', 'filters', filters.findIndex(({ kind }) => kind === 'regex_patterns'), 'params'];
  const paths: Record<PatternField, Path> = {
    include: [...filter, 'allow'],
    visitAll: [...filter, 'visit_all'],
    exclude: [...filter, 'deny'],
    allowRequests: ['config', 'access', 'allow_requests'],
    pipelines: ['config', 'pipelines'],
  };
  return withPlaces(Object.values(paths), () => boundPatterns(job, (field) => fieldName(paths[field])));
}

/** Refuses a `${VAR}`, which would be taken as text and so silently misread, and JSON that is unsafe to walk. */
function checkPlainContent(value: unknown, path: Path = []): void {
  if (typeof value === 'string' && /\$\{[A-Za-z_]\w*[}:-]/.test(value)) {
    throw invalid(path, "refers to a variable, but a posted job cannot read the server's environment");
  }
  if (typeof value !== 'object' || value === null) return;
  if (path.length > MAX_DEPTH) throw invalid(path, 'is nested too deeply');
  for (const [key, child] of Object.entries(value)) {
    if (key === '__proto__') throw invalid([...path, key], 'is not a valid name');
    checkPlainContent(child, [...path, Array.isArray(value) ? Number(key) : key]);
  }
}
