import { resolve } from 'node:path';
import { type Access, CAPS, isSignedIn, type Job } from '../model/job.ts';
import { tokensIn } from '../model/secret-names.ts';
import { requestUrl } from '../url/normalize.ts';
import { checkOptions } from './check-options.ts';
import { refuseContradictions } from './contradictions.ts';
import { credentialsFor } from './credentials.ts';
import { durationMs } from './duration.ts';
import { type FrontEnd, LIBRARY } from './front-end.ts';
import { meiliDestination } from './meili-destination.ts';
import { type CheckedOptions, type CrawlOptions, crawlSchema } from './options.ts';
import { proxySettingsOf } from './proxy.ts';
import { redisUrl } from './redis-url.ts';
import { secretsFromEnvironment } from './secrets-from-environment.ts';
import { readSession } from './session.ts';
import { readTextFile } from './text-file.ts';
import { usageError } from './usage-error.ts';

/** Throws a `usage` error for the first option that is unknown or wrong. */
export function createJob(given: CrawlOptions, source: FrontEnd = LIBRARY): Job {
  const [input, frontEnd] = secretsFromEnvironment(given, source);
  const checked = checkOptions(crawlSchema, input, frontEnd);
  const options = { ...checked, seeds: [...checked.seeds, ...checked.sitemapSeeds] };
  if (options.seeds.length === 0) throw usageError(`${frontEnd.nameOf('seeds')} must be given.`);
  refuseContradictions(options, frontEnd);
  const access = accessOf(options, frontEnd);
  // What is read behind a login goes only to a server that somebody named.
  const triesLocalMeili = frontEnd.triesLocalMeili && !isSignedIn(access);

  return Object.freeze({
    seeds: [...new Set(options.seeds.map((seed) => requestUrl(seed)))],
    sitemapSeeds: options.sitemapSeeds.map((seed) => requestUrl(seed)),
    dataDir: resolve(options.dataDir),
    resume: options.resume,
    revisit: options.revisit === undefined ? undefined : { maxAgeMs: durationMs(options.revisit) },
    redis: options.redis === undefined ? undefined : redisUrl(options.redis, frontEnd),
    waitForWorkersMs: options.waitForWorkers === undefined ? undefined : durationMs(options.waitForWorkers),

    maxPages: options.maxPages,
    maxDepth: options.maxDepth,
    maxTimeMs: options.maxTime === undefined ? undefined : durationMs(options.maxTime),
    maxFailures: options.maxFailures,
    maxEmptyEvaluations: options.maxEmptyEvaluations,
    budget: options.budget,
    capNames: capNamesOf(frontEnd),
    ranker: options.ranker,
    sanitize: options.sanitize,
    timeoutMs: durationMs(options.timeout),
    maxRetries: options.maxRetries,
    scope: options.scope,
    include: options.include,
    exclude: options.exclude,
    visitAll: options.visitAll,

    concurrency: options.concurrency,
    delayMs: options.delay === undefined ? undefined : durationMs(options.delay),
    ownSite: options.ownSite,
    ignoreRobots: options.ignoreRobots,
    userAgent: options.userAgent,
    proxy: proxySettingsOf(options, frontEnd),

    render: options.render,
    waitFor: options.waitFor,
    content: options.content,
    remove: options.remove,
    explore: options.explore,
    locale: options.locale,
    files: options.files,
    blockTelemetry: options.blockTelemetry,
    block: options.block,
    browserPath: options.browserPath,
    headed: options.headed,

    ...access,

    meili: meiliDestination(options, { ...frontEnd, triesLocalMeili }),
    site: options.site,
    publicUrl: options.publicUrl,
    format: options.format,
    expect: options.expect,
    boosts: options.boost,
    synonyms: options.synonyms,
    publishPrivate: options.publishPrivate,
    forcePrune: options.forcePrune,
    dryRun: options.dryRun,
  });
}

function capNamesOf({ nameOf }: FrontEnd): Job['capNames'] {
  return Object.fromEntries(CAPS.flatMap((cap) => (nameOf(cap) === cap ? [] : [[cap, nameOf(cap)]])));
}

function accessOf(options: CheckedOptions, { nameOf }: FrontEnd): Access {
  const { storageState, login, allowRequests, waitForServer, trustOrigins, insecure } = options;
  if (typeof login === 'string') readTextFile(login, nameOf('login'));
  return {
    credentials: credentialsFor(options),
    seedTokens: options.seeds.flatMap((seed) => tokensIn(seed.href)),
    session: typeof storageState === 'string' ? readSession(storageState, nameOf('storageState')) : storageState,
    trustOrigins,
    insecure,
    login: typeof login === 'string' ? resolve(login) : login,
    allowRequests,
    waitForServerMs: waitForServer === undefined ? undefined : durationMs(waitForServer),
    mapOrigins: originMap(options),
  };
}

/** A build that will be served at `publicUrl` names that origin in its links and sitemap. */
function originMap({ mapOrigins, publicUrl, seeds: [seed] }: CheckedOptions): Access['mapOrigins'] {
  if (publicUrl === undefined || seed === undefined || publicUrl === seed.origin) return mapOrigins;
  return { [publicUrl]: seed.origin, ...mapOrigins };
}
