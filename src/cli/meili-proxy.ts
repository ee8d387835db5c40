import type { FrontEnd } from '../job/front-end.ts';
import { crawlSchema } from '../job/options.ts';
import { proxySettingsOf } from '../job/proxy.ts';
import { guardedMeili, type MeiliDestination } from '../model/job.ts';

/** Gives a named Meilisearch the proxy that a crawl without `--proxy` takes from the environment. */
export function withProxy(meili: MeiliDestination | undefined, frontEnd: FrontEnd): MeiliDestination | undefined {
  if (!meili || meili.optional) return meili;
  return guardedMeili(meili, { proxy: proxySettingsOf(crawlSchema.parse({ seeds: [] }), frontEnd) });
}
