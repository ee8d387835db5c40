import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { buildApp } from '../fixtures/build-app.mjs';
import { streamPage } from '../fixtures/react-streamed/server.js';
import { serveApp } from '../fixtures/serve-app.mjs';
import { type CrawlOptions, type CrawlResult, crawl } from '../src/index.ts';
import { openPublishedStore } from '../src/store/published-store.ts';
import { freePort } from './support/ports.ts';
import { htmlDocument, linksTo, script, serve } from './support/site.ts';
import { tempDir } from './support/temp.ts';

interface Crawled extends CrawlResult {
  origin: string;
  /** By what follows the origin in the URL. */
  pages: Record<string, { title: string; text: string[] }>;
}

async function crawlOrigin(origin: string, render?: CrawlOptions['render']): Promise<Crawled> {
  const dataDir = tempDir();
  const result = await crawl({ seeds: [origin], dataDir, render });

  const store = openPublishedStore(dataDir);
  const documents = [...store.documents(result.sites)];
  store.close();
  const pages = documents.map(
    ({ url, title, content }) => [url.replace(origin, ''), { title, text: content.split('\n') }] as const,
  );
  return { ...result, origin, pages: Object.fromEntries(pages) };
}

async function crawlFixture(name: string): Promise<Crawled> {
  const app = await serveApp(await buildApp(name));
  onTestFinished(app.stop);
  return crawlOrigin(app.origin);
}

test('React: lazy routes, Suspense, tabs that mount when clicked, and a dead route', async () => {
  const { origin, pages, failures, gone } = await crawlFixture('react');

  expect(failures).toEqual([]);
  expect(gone).toMatchObject([{ url: `${origin}/glasshouse`, rule: 'soft-404', foundOn: `${origin}/` }]);
  expect(pages).toEqual({
    '/': { title: 'The Orchard', text: ['The Orchard', 'We grow the apple and the pear, and once had a glasshouse.'] },
    '/trees/apple': { title: 'Apple', text: ['Apple', 'Apples keep until March in a cold loft.'] },
    '/trees/pear': { title: 'Pear', text: ['Pear', 'Pears are picked hard and ripened indoors.'] },
    '/planting': {
      title: 'Planting',
      text: [
        'Planting',
        'Autumn Spring',
        'Bare roots go in once the leaves are down.',
        'Potted trees need water every week.',
      ],
    },
  });
});

test('Vue: hash routes, an async component, and text that waits for a transition', async () => {
  const { pages, failures } = await crawlFixture('vue');

  expect(failures).toEqual([]);
  expect(pages).toEqual({
    '/': { title: 'The Harbour', text: ['The Harbour', 'Forty boats lie behind the north wall.'] },
    '/#/tides': { title: 'Tides', text: ['Tides', 'High water is at six.', 'Low water is at noon.'] },
    '/#/ferries': { title: 'Ferries', text: ['Ferries', 'The island boat leaves on the hour.'] },
  });
});

test('Svelte: an await block whose placeholder fades out while the page fades in', async () => {
  const { pages, failures } = await crawlFixture('svelte');

  expect(failures).toEqual([]);
  expect(pages).toEqual({
    '/': { title: 'The Bakery', text: ['The Bakery', 'The ovens are lit at four.'] },
    '/rye': { title: 'Rye', text: ['Rye', 'Feed the starter overnight.', 'Wait a day before slicing.'] },
    '/brioche': { title: 'Brioche', text: ['Brioche', 'Beat in the butter cold.', 'Glaze with egg.'] },
  });
});

test('Lit: nested shadow roots, with text in the order of their slots', async () => {
  const { pages, failures } = await crawlFixture('lit');

  expect(failures).toEqual([]);
  expect(pages).toEqual({
    '/': {
      title: 'The Observatory',
      text: ['The Observatory', 'Tonight: doors open at dusk.', 'Seen from the east dome.'],
    },
    '/saturn': { title: 'Saturn', text: ['Saturn', 'Tonight: the rings are edge on.', 'Drawn at the old refractor.'] },
    '/vega': { title: 'Vega', text: ['Vega', 'Tonight: it stands overhead.', 'No telescope is needed.'] },
  });
});

describe('React, streamed by the server and hydrated', () => {
  const SENT = [
    'The Mill',
    'Flour in stock:',
    'Rye 12 sacks',
    'Spelt 3 sacks',
    'Ground on Monday.',
    'Bring your own bag.',
  ];

  async function crawlMill(render: CrawlOptions['render']): Promise<Crawled> {
    const bundle = readFileSync(join(await buildApp('react-streamed'), 'assets/main.js'), 'utf8');
    const site = await serve({ '/': (_, res) => streamPage(res), '/main.js': script(bundle) });
    expect(await (await fetch(site.url())).text()).toContain('<div hidden id="S:0">');
    return crawlOrigin(site.origin, render);
  }

  test('is read with what hydration adds', async () => {
    const { pages, failures } = await crawlMill('auto');

    expect(failures).toEqual([]);
    expect(pages).toEqual({ '/': { title: 'The Mill', text: [...SENT, 'The wheel is turning.'] } });
  });

  test('is read in order without a browser, with its noscript text and without its fallbacks', async () => {
    const { pages, failures } = await crawlMill('never');

    expect(failures).toEqual([]);
    expect(pages).toEqual({ '/': { title: 'The Mill', text: [...SENT, 'Order by telephone.'] } });
  });
});

describe("VitePress's default theme", () => {
  const PAGES = {
    '/': { title: 'Welcome | Lighthouse', text: ['Welcome', 'The keeper climbs ninety steps.'] },
    '/lamp.html': {
      title: 'The lamp | Lighthouse',
      text: [
        'The lamp',
        'It is lit at dusk.',
        'Timing',
        'const flash = every(10); flash.start();',
        'Care',
        'Spare bulbs',
        'Keep two in the store.',
      ],
    },
    '/horn.html': { title: 'The horn | Lighthouse', text: ['The horn', 'It sounds in fog.'] },
  };

  test.for(['auto', 'never'] as const)('gives only the text of its pages with render: %s', async (render) => {
    const app = await serveApp(await buildApp('vitepress'));
    onTestFinished(app.stop);
    const { pages, failures } = await crawlOrigin(app.origin, render);

    expect(failures).toEqual([]);
    expect(pages).toEqual(PAGES);
  });
});

describe("Vite's dev server", () => {
  const HOME = { title: 'Workshop', text: ['The bench is by the window.'] };
  const show = (text: string): string =>
    `const text: string = '${text}'; document.querySelector('main')!.append(text);`;

  async function crawlDevServer(toolsModule: string): Promise<Crawled> {
    const root = tempDir();
    const body = (module: string): string =>
      `<nav>${linksTo(['/', '/tools/'])}</nav><main></main><script type="module" src="${module}"></script>`;
    mkdirSync(join(root, 'tools'));
    writeFileSync(join(root, 'index.html'), htmlDocument('Workshop', body('/home.ts')));
    writeFileSync(join(root, 'home.ts'), show('The bench is by the window.'));
    writeFileSync(join(root, 'tools/index.html'), htmlDocument('Tools', body('/tools.ts')));
    writeFileSync(join(root, 'tools.ts'), toolsModule);

    const address = { host: '127.0.0.1', port: await freePort(), strictPort: true };
    const vite = await createServer({ root, configFile: false, logLevel: 'silent', server: address });
    onTestFinished(() => vite.close());
    await vite.listen();
    return crawlOrigin(`http://${address.host}:${address.port}`);
  }

  test('is read like any site, although its reload socket stays open', async () => {
    const { pages, failures } = await crawlDevServer(show('The chisels hang by size.'));

    expect(failures).toEqual([]);
    expect(pages).toEqual({ '/': HOME, '/tools/': { title: 'Tools', text: ['The chisels hang by size.'] } });
  });

  test('fails a page with a syntax error, and indexes nothing of the overlay', async () => {
    const { origin, pages, failures } = await crawlDevServer('const unfinished = ;');

    expect(failures).toMatchObject([{ url: `${origin}/tools/`, rule: 'error-screen' }]);
    expect(pages).toEqual({ '/': HOME });
  });
});
