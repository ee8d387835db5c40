import type { Job } from '../../model/job.ts';
import { createJob } from '../create-job.ts';
import { type FrontEnd, renaming } from '../front-end.ts';
import { outputModePipelines, variableDefaults } from '../variable-defaults.ts';
import type { Variables } from '../variables.ts';
import { checkManifest } from './check-manifest.ts';
import { checkSelectorsIn } from './check-selectors.ts';
import { destinationsOf } from './destinations.ts';
import { fieldName, mistakeAt } from './manifest-error.ts';
import type { Folder } from './paths.ts';
import type { Manifest } from './schema.ts';
import { CAP_OPTIONS, type Options, type OutputOptions, type Setting, seedsOf, settingsOf } from './settings.ts';
import { withPlaces } from './with-places.ts';

export interface ManifestContext extends Folder {
  /** Names the overrides, and holds the variables that every crawl reads. */
  frontEnd: FrontEnd;
  /** Options, such as flags, that replace the manifest's. Headers and mapped origins are replaced one by one. */
  overrides?: Options;
  /** Variables give defaults, such as MAX_PAGES, for what neither the manifest nor an override sets. */
  variables?: Variables;
}

export interface ManifestJob {
  manifest: Manifest;
  job: Job;
  output: OutputOptions;
}

/** The job that parsed content describes. A mistake in the content is a `ManifestError`, which names its field. */
export async function createManifestJob(content: unknown, context: ManifestContext): Promise<ManifestJob> {
  const { overrides = {}, frontEnd, variables } = context;
  const manifest = checkManifest(content);
  const all = settingsOf(manifest.config, context);
  await checkSelectorsIn(manifest);
  const destinations = destinationsOf(manifest.config, context);

  const written = optionsOf(all);
  const settings = all.filter(({ option }) => !isOverridden(option, overrides));
  const { jsonl, json, quiet, verbose, ...options }: Options = {
    ...(overrides.seeds ? {} : seedsOf(manifest.config, context)),
    ...optionsOf(settings),
    ...overrides,
    ...mergedMappings(written, overrides),
    ...destinations.options,
  };
  const { seeds = [], sitemapSeeds = [] } = options;
  if (seeds.length + sitemapSeeds.length === 0)
    throw mistakeAt(['config', 'seeds'], 'must name where the crawl starts');

  const defaults = variables && variableDefaults(options, variables);
  const fields = Object.fromEntries(settings.map(({ option, path }) => [option, fieldName(path)]));
  const job = withPlaces(
    settings.map(({ path }) => path),
    () => createJob({ ...defaults?.options, ...options, seeds }, renaming(frontEnd, { ...defaults?.names, ...fields })),
  );
  // A cap goes by its kind, unless an override or a variable has set it.
  const kinds = Object.entries(CAP_OPTIONS).filter(
    ([, cap]) => (overrides[cap] ?? defaults?.options[cap]) === undefined,
  );
  const capNames = { ...job.capNames, ...Object.fromEntries(kinds.map(([kind, cap]) => [cap, kind])) };
  const pipelines = destinations.pipelines ?? (variables && outputModePipelines(variables));
  return { manifest, job: { ...job, capNames, pipelines }, output: { jsonl, json, quiet, verbose } };
}

function optionsOf(settings: Setting[]): Options {
  const options: Options = Object.fromEntries(settings.map(({ option, value }) => [option, value]));
  // The depth limit may be set both as a criterion and as a filter.
  const depths = settings.flatMap(({ option, value }) => (option === 'maxDepth' ? Number(value) : []));
  return depths.length > 1 ? { ...options, maxDepth: Math.min(...depths) } : options;
}

/** An override also takes the place of what would contradict it. */
function isOverridden(option: keyof Options, overrides: Options): boolean {
  const contradicted: Partial<Record<keyof Options, unknown>> = {
    meili: overrides.meiliUrl,
    meiliUrl: overrides.meili === false,
    quiet: overrides.verbose,
    verbose: overrides.quiet,
  };
  return overrides[option] !== undefined || Boolean(contradicted[option]);
}

function mergedMappings(written: Options, { headers, mapOrigins, sanitize }: Options): Options {
  return {
    ...(headers && { headers: { ...written.headers, ...headers } }),
    ...(mapOrigins && { mapOrigins: { ...written.mapOrigins, ...mapOrigins } }),
    ...(sanitize && { sanitize: { ...written.sanitize, ...sanitize } }),
  };
}
