import { existsSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Locator, Page } from '@playwright/test';
import { accessibilityViolations, expect, renderCrawl, test } from './fixtures.ts';

const PAGES: Record<string, { lang: string; title: string; body: string }> = {
  '/': { lang: 'en', title: 'Home', body: '<p>Welcome aboard.</p>' },
  '/hooks': {
    lang: 'en',
    title: 'Hooks',
    body: '<p>They run around a request.</p><h2 id="errors">Errors in a hook</h2><p>Throw &lt;img src=x&gt; at will.</p>',
  },
  '/de/hooks': { lang: 'de', title: 'Hooks auf Deutsch', body: '<p>Sie laufen um eine Anfrage herum.</p>' },
  '/routes': { lang: 'en', title: 'Routes', body: '<p>A route takes hooks.</p><p>ខ្ញុំទៅសាលារៀនរាល់ថ្ងៃ។</p>' },
};

/** A sheet that would wreck a widget which it could reach. */
const STYLES = `html { font-size: 40px } body { font-size: 16px; letter-spacing: 3px; text-transform: uppercase }
  dialog, input, button, ul, render-crawl-search { display: none !important } nav a { display: block; padding: 8px }
  .dark body { color: white; background: black } .dark a { color: white } :root { --search-box-radius: 3px }`;

const bodyOf = (path: string, prefix: string): string =>
  `<nav>${Object.keys(PAGES)
    .map((to) => `<a href="${prefix}${to}">${to}</a>`)
    .join('')}</nav>` + `<main><h1>${PAGES[path]?.title}</h1>${PAGES[path]?.body}</main>`;

/** A hash router that replaces all of the body, and has a shortcut of its own. */
const APP = `const pages = ${JSON.stringify(Object.fromEntries(Object.entries(PAGES).map(([path, page]) => [path, { ...page, html: bodyOf(path, '#') }])))};
  function show() {
    const page = pages[location.hash.slice(1).split(/[?#]/)[0] || '/'] ?? { lang: 'en', title: 'Not found', html: '<h1>Not found</h1>' };
    [document.title, document.documentElement.lang, document.body.innerHTML] = [page.title, page.lang, page.html];
  }
  addEventListener('hashchange', show);
  addEventListener('keydown', (event) => event.key === 's' && (location.hash = '/stolen'));
  show();`;

interface Deploy {
  tag: string;
  /** The origin that the policy has to allow besides the site's own. */
  allowed: string;
}

function site(kind: string, folder: string, deploy: Deploy): RequestListener {
  return (req, res) => {
    const { pathname } = new URL(req.url ?? '/', 'http://site');
    const send = (type: string, body: string | Buffer, headers = {}) =>
      void res.writeHead(200, { 'content-type': type, ...headers }).end(body);
    if (pathname === '/site.css') return send('text/css', STYLES);
    if (pathname === '/app.js') return send('text/javascript; charset=utf-8', APP);
    if (pathname.startsWith('/search-box/') && existsSync(join(folder, pathname)))
      return send(
        pathname.endsWith('.js') ? 'text/javascript' : 'application/octet-stream',
        readFileSync(join(folder, pathname)),
      );
    const page = kind === 'app' && pathname !== '/' ? undefined : PAGES[pathname];
    if (!page) return void res.writeHead(404).end();
    const head = `<title>${page.title}</title><meta name="viewport" content="width=device-width"><link rel="icon" href="/site.css"><link rel="stylesheet" href="/site.css">${deploy.tag}`;
    const body = kind === 'app' ? '<script src="/app.js"></script>' : bodyOf(pathname, '');
    send(
      'text/html; charset=utf-8',
      `<!doctype html><html lang="${page.lang}"><head>${head}</head><body>${body}</body></html>`,
      {
        'content-security-policy': `default-src 'self' ${deploy.allowed}`,
      },
    );
  };
}

const dialog = (page: Page): Locator => page.getByRole('dialog');
const stops = (page: Page): Locator => dialog(page).locator('.hit > a');

for (const source of ['files', 'server', 'meilisearch']) {
  for (const kind of ['static site', 'app']) {
    test(`the box searches ${source} on a ${kind}, by keyboard alone and under a strict policy`, async ({
      page,
      dataDir,
      serve,
      serveSite,
      startMeili,
    }) => {
      test.slow();
      const deploy = { tag: '', allowed: '' };
      const origin = await serveSite(site(kind, dataDir, deploy));
      const index = source === 'meilisearch' ? await startMeili() : ['--no-meili'];
      await renderCrawl(origin, '--data-dir', dataDir, '--synonyms', 'interceptor,hooks', ...index);
      if (source === 'server') {
        deploy.allowed = await serve(dataDir);
        deploy.tag = `<script src="${deploy.allowed}/search-box.js" defer></script>`;
      } else {
        const printed = await renderCrawl(
          'export',
          'search-box',
          '-o',
          join(dataDir, 'search-box'),
          '--data-dir',
          dataDir,
          ...index,
        );
        Object.assign(deploy, { tag: /<script.*/.exec(printed)?.[0], allowed: index[1] ?? '' });
      }
      const at = (path: string): string => origin + (kind === 'app' ? `/#${path}` : path);
      const errors: string[] = [];
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      page.on('pageerror', (error) => errors.push(error.message));

      await page.goto(origin);
      await expect(page.getByRole('button', { name: 'Search' })).toBeVisible();
      expect(await accessibilityViolations(page)).toEqual([]);
      await page.keyboard.press('/');
      await page.keyboard.type('hooks');
      await expect(stops(page)).toHaveText([/^Hooks/, /^Routes.*A route takes hooks/]);
      await expect(dialog(page).getByRole('status')).toHaveText('Results: 2');
      await expect(dialog(page).getByRole('link', { name: 'Deutsch', exact: true })).toHaveAttribute(
        'href',
        at('/de/hooks'),
      );
      await expect(dialog(page)).toHaveCSS('border-radius', '3px');
      await expect(stops(page).first()).toHaveCSS('text-transform', 'none');
      expect(await accessibilityViolations(page)).toEqual([]);

      await page.keyboard.press('ArrowUp');
      await expect(stops(page).last()).toBeFocused();
      await page.keyboard.press('Enter');
      await expect(page).toHaveURL(at('/routes'));
      await expect(dialog(page)).toBeHidden();

      await page.getByRole('button', { name: 'Search' }).click();
      for (const [query, first] of [
        ['សាលារៀន', /^Routes/],
        ['interceptor', /^Hooks/],
        ['how do I throw errors', /Errors in a hook.*Throw <img src=x> at will/],
      ] as const) {
        await page.getByRole('searchbox').fill(query);
        await expect(stops(page).first()).toHaveText(first);
      }
      await page.keyboard.press('Enter');
      await expect(page).toHaveURL(kind === 'app' ? /#\/hooks/ : at('/hooks#errors'));

      await page.goto(at('/de/hooks'));
      await expect(page.getByRole('button', { name: 'Suchen' })).toBeVisible();
      await page.setViewportSize({ width: 360, height: 640 });
      await page.evaluate(() => document.documentElement.classList.add('dark'));
      await page.keyboard.press('Control+k');
      await page.keyboard.type('hooks');
      await expect(stops(page)).toHaveText([/^Hooks auf Deutsch/, /^Routes/]);
      await expect(dialog(page)).toHaveCSS('background-color', 'rgb(27, 30, 36)');
      expect(await dialog(page).boundingBox()).toEqual({ x: 0, y: 0, width: 360, height: 640 });
      expect(await accessibilityViolations(page)).toEqual([]);
      await page.keyboard.press('Escape');
      await expect(dialog(page)).toBeHidden();
      expect(errors).toEqual([]);
    });
  }
}

test("the site's own button opens the box, which says when its source fails", async ({
  page,
  dataDir,
  serve,
  serveSite,
}) => {
  const tag = `<script src="${await serve(dataDir)}/search-box.js" data-label-search="Find"></script>`;
  await page.goto(
    await serveSite(
      (_, res) =>
        void res
          .writeHead(200, { 'content-type': 'text/html' })
          .end(`${tag}${tag}<input><button data-search-box>Look</button>`),
    ),
  );
  await page.getByRole('textbox').pressSequentially('a/b');
  await expect(page.getByRole('button')).toHaveText(['Look']);
  await page.getByRole('button').click();
  await page.getByRole('searchbox', { name: 'Find' }).fill('anything');
  await expect(page.getByRole('status')).toHaveText('Search is not available');
  await page.mouse.click(5, 5);
  await expect(page.getByRole('button', { name: 'Look' })).toBeFocused();
  await expect(page.getByRole('textbox')).toHaveValue('a/b');
});

test('each box is under 30 kB gzipped', () => {
  for (const source of ['files', 'server', 'meilisearch']) {
    const script = readFileSync(new URL(`../../dist/web/box-from-${source}.js`, import.meta.url));
    expect(gzipSync(script).length).toBeLessThan(30_000);
  }
});
