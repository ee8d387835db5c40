import type { FrontEnd } from './front-end.ts';
import type { CheckedOptions } from './options.ts';
import { usageError } from './usage-error.ts';

/** Options that cannot all be honoured are refused, so that none is silently dropped. */
export function refuseContradictions(options: CheckedOptions, { nameOf }: FrontEnd): void {
  const needsBrowser = (['waitFor', 'explore', 'headed', 'login', 'files'] as const).find((option) =>
    option === 'files' ? options.files?.length : options[option],
  );
  if (options.render === 'never' && needsBrowser !== undefined) {
    throw usageError(`${nameOf(needsBrowser)} needs a browser, which ${nameOf('render')} rules out.`);
  }
  const choosesBrowser = (['browserPath', 'headed'] as const).find((option) => options[option]);
  if (options.redis !== undefined && options.login === undefined && choosesBrowser !== undefined) {
    throw usageError(
      `${nameOf(choosesBrowser)} has no effect with ${nameOf('redis')}: each worker has its own browser.`,
    );
  }
  if (options.publicUrl !== undefined && new Set(options.seeds.map((seed) => seed.origin)).size > 1) {
    throw usageError(
      `${nameOf('publicUrl')} stands for one origin, but the seeds are on several; crawl each by itself.`,
    );
  }
  if (options.basicAuth !== undefined && Object.keys(options.headers).some((name) => /^authorization$/i.test(name))) {
    throw usageError(`${nameOf('basicAuth')} and ${nameOf('headers')} both set Authorization; leave one out.`);
  }
}
