import { resolve } from 'node:path';
import { z } from 'zod';
import type { MeiliDestination } from '../model/job.ts';
import { checkOptions } from './check-options.ts';
import { SERVE_DEFAULTS } from './defaults.ts';
import type { FrontEnd } from './front-end.ts';
import { proxiedMeiliDestination } from './meili-destination.ts';
import { crawlSchema, searchSchema } from './options.ts';
import { redisUrl } from './redis-url.ts';
import { usageError } from './usage-error.ts';
import { count, toggle } from './values.ts';

const serveSchema = searchSchema
  .pick({ meili: true, meiliUrl: true, meiliKey: true, index: true, dataDir: true })
  .extend({
    host: z
      .string('must be a host name or an IP address, such as 0.0.0.0')
      .regex(/^([\w.-]+|[\da-f.]*:[\da-f.]*:[\da-f:.]*)$/i)
      .default(SERVE_DEFAULTS.host),
    port: z.int('must be a whole number from 0 to 65535').min(0).max(65_535).default(SERVE_DEFAULTS.port),
    /** Checked below, so that no message repeats it. */
    token: z.string().optional(),
    allowPrivate: toggle.default(false),
    publishPrivate: toggle.default(false),
    maxRuns: count(1).default(SERVE_DEFAULTS.maxRuns),
    redis: crawlSchema.shape.redis,
    browserPath: crawlSchema.shape.browserPath,
    logLevel: z
      .enum(['debug', 'info', 'warn', 'error'], 'must be debug, info, warn or error')
      .default(SERVE_DEFAULTS.logLevel),
  });

export type ServeOptions = z.input<typeof serveSchema>;

export interface Serving {
  host: string;
  /** 0 lets the system pick one. */
  port: number;
  dataDir: string;
  meili?: MeiliDestination;
  token?: string;
  /** Lets jobs reach private addresses although the server listens beyond loopback. */
  allowPrivate: boolean;
  publishPrivate?: boolean;
  maxRuns: number;
  redis?: string;
  browserPath?: string;
  logLevel: string;
}

export function createServing(input: ServeOptions, frontEnd: FrontEnd): Serving {
  const options = checkOptions(serveSchema, input, frontEnd);
  const { host, port, allowPrivate, publishPrivate, maxRuns, browserPath, logLevel } = options;
  const [dataDir, meili] = [resolve(options.dataDir), proxiedMeiliDestination(options, frontEnd)];
  const redis = options.redis === undefined ? undefined : redisUrl(options.redis, frontEnd);
  const token = tokenOf(options.token, frontEnd);
  return { host, port, dataDir, meili, token, allowPrivate, publishPrivate, maxRuns, redis, browserPath, logLevel };
}

function tokenOf(given: string | undefined, { env, nameOf }: FrontEnd): string | undefined {
  const token = given ?? (env.RENDER_CRAWL_TOKEN?.trim() || undefined);
  if (token === undefined || /^[\x21-\x7e]{16,}$/.test(token)) return token;
  const source = given === undefined ? 'RENDER_CRAWL_TOKEN' : nameOf('token');
  throw usageError(`${source} must be 16 or more ASCII characters without a space, as from "openssl rand -hex 32".`);
}
