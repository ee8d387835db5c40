import { expect, test } from 'vitest';
import { relativeTimeMask } from '../../src/model/relative-times.ts';
import { Articles } from '../../src/store/articles.ts';
import { subject } from '../crawl/harness.ts';
import { openStore } from '../publish/documents.ts';
import { startMeili } from '../support/meili.ts';
import { page } from '../support/pages.ts';
import { prose } from '../support/prose.ts';

const masked = (lang: string, texts: readonly string[]): Set<string> => new Set(texts.map(relativeTimeMask(lang)));

test.for([
  ['en', 'just now', 'Just now', 'now', '2 minutes ago', '1 hour ago', '5m ago', '3 hr. ago', '2 Days Ago'],
  ['en', 'an hour ago', 'a few seconds ago', 'yesterday', 'last week'],
  ['en', 'about 2 hours ago', 'almost 2 years ago', 'over 1 year ago', 'less than a minute ago', 'now'],
  ['de-AT', 'vor 3 Stunden', 'vor 1 Tag', 'Vor 2 Tagen', 'vor einer Minute', 'vor 5 Min.', 'gestern', '2 days ago'],
  ['ja', '3日前', '3 日前', '12時間前', '昨日'],
  ['ru', '1 час назад', '2 часа назад', '5 часов назад', '21 час назад'],
  ['ar', 'قبل يومين', 'قبل ٣ أيام', 'قبل 11 يومًا'],
  ['', '2 minutes ago', '3 minutes ago'],
  ['no such language', '2 minutes ago', '3 minutes ago'],
])('these times are alike in "%s"', ([lang = '', ...times]) => {
  const labels = times.map((time) => `Ann · ${time} · 3`);
  expect(masked(lang, labels).size).toBe(1);
});

test.for(['fr', 'es', 'pt-BR', 'pl', 'tr', 'sv', 'zh', 'ko', 'th', 'hi', 'fa', 'he', 'vi', 'fi', 'cy', 'ga'])(
  'so is all that a page gets from Intl in %s',
  (lang) => {
    const format = new Intl.RelativeTimeFormat(lang);
    const times = (['second', 'hour', 'day', 'month'] as const).flatMap((unit) =>
      Array.from({ length: 59 }, (_, n) => format.format(-n - 1, unit)),
    );
    expect([...masked(lang, times)]).toHaveLength(1);
  },
);

test('a time that has passed is found in a long text, and between inline elements', () => {
  const texts = ['2 minutes ago', '1 hour ago'].map((time) => `${prose('a')}, ${time}. Ann${time}Reply`);
  expect(masked('en', texts).size).toBe(1);
});

test.for([
  ['en', 'Delivery in 5 days'],
  ['en', 'Ships tomorrow'],
  ['de', 'Fertig in 20 Minuten'],
  ['ja', '5日後に発送'],
  ['en', 'It rained yesterday.'],
  ['en', `${prose('a')} and yesterday`],
  ['en', 'Bake for 20 minutes'],
  ['en', 'Built 1,500 years ago'],
  ['en', 'Tested within 5 days in 3 molds'],
  ['en', 'Buy Now'],
  ['en', 'Try it today'],
  ['en', 'Step 5\ndays ago'],
  ['de', 'Jetzt kaufen'],
  ['es', 'hace 5 siglos'],
  ['fr', 'Marge : -5 min'],
])('in %s, "%s" stays as it is', ([lang = '', text = '']) => {
  expect(relativeTimeMask(lang)(text)).toBe(text);
});

test('a page whose times move on is not written again, and is still a duplicate; an edit counts', async () => {
  const meili = await startMeili();
  const post = (time: string, text = 'Knead it.'): string =>
    page('Bread', { links: ['/copy'], body: `<p>Posted ${time}</p><h2 id="how">How</h2><p>${text}</p>` });
  const routes = { '/': post('just now'), '/copy': post('1 minute ago') };
  const { site, dataDir, crawl } = await subject(routes, { meiliUrl: meili.url, meiliKey: meili.key });
  expect((await crawl()).heldPaths).toEqual(['/']);
  const [tasks, [stored]] = [await meili.call('GET', '/tasks'), await meili.documents()];
  expect(stored?.content).toContain('Posted just now');

  site.routes['/'] = post('12 minutes ago');
  const unchanged = { changed: [], unchanged: 1 };
  expect((await crawl()).targets).toMatchObject([unchanged, unchanged]);
  expect(await meili.call('GET', '/tasks')).toEqual(tasks);
  expect(new Articles(openStore(dataDir).db).get(stored!.id)?.html).toContain('Posted just now');

  site.routes['/'] = post('13 minutes ago', 'Knead it well.');
  expect((await crawl()).targets[0]?.changed).toEqual([site.url('/')]);
});

test('a page that states no language has its times masked in the one that is inferred', async () => {
  const post = (time: string): string => `<meta http-equiv="content-language" content="de"><h1>Brot</h1><p>${time}</p>`;
  const { site, crawl } = await subject({ '/': post('vor 3 Stunden') });
  await crawl();
  site.routes['/'] = post('vor 1 Tag');
  expect((await crawl()).targets).toMatchObject([{ changed: [], unchanged: 1 }]);
});
