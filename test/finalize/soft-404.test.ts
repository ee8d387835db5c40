import { expect, test } from 'vitest';
import { PROBE_SEGMENT } from '../../src/finalize/soft-404.ts';
import { SITE } from '../support/documents.ts';
import { htmlDocument } from '../support/pages.ts';
import { finalized, readingOf } from './finalized.ts';

test.for(['old', 'old%20page', '$$props'])('an error page that names its address /%s is a soft 404', (name) => {
  const readings = {
    '/': readingOf(htmlDocument('Home', '<p>Welcome</p>')),
    [`/${name}`]: readingOf(htmlDocument('Error', `<p>Nothing at /${decodeURIComponent(name)}</p>`)),
  };
  const { pages } = finalized(readings, [{ folder: `${SITE}/`, text: `Error\nNothing at /${PROBE_SEGMENT}` }]);
  expect(pages.get(`${SITE}/${name}`)?.outcome).toMatchObject({ kind: 'gone', rule: 'soft-404' });
});
