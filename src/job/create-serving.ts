import { resolve } from 'node:path';
import { z } from 'zod';
import type { MeiliDestination } from '../model/job.ts';
import { checkOptions } from './check-options.ts';
import type { FrontEnd } from './front-end.ts';
import { meiliDestination } from './meili-destination.ts';
import { searchSchema } from './options.ts';
import { SERVE_DEFAULTS } from './serve-defaults.ts';

const serveSchema = searchSchema
  .pick({ meili: true, meiliUrl: true, meiliKey: true, index: true, dataDir: true })
  .extend({
    host: z
      .string('must be a host name or an IP address, such as 0.0.0.0')
      .regex(/^([\w.-]+|[\da-f.]*:[\da-f.]*:[\da-f:.]*)$/i)
      .default(SERVE_DEFAULTS.host),
    port: z.int('must be a whole number from 0 to 65535').min(0).max(65_535).default(SERVE_DEFAULTS.port),
  });

export type ServeOptions = z.input<typeof serveSchema>;

export function createServing(
  input: ServeOptions,
  frontEnd: FrontEnd,
): { host: string; port: number; dataDir: string; meili?: MeiliDestination } {
  const options = checkOptions(serveSchema, input, frontEnd);
  const { host, port, dataDir } = options;
  return { host, port, dataDir: resolve(dataDir), meili: meiliDestination(options, frontEnd) };
}
