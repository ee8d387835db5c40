import { describe, expect, test } from 'vitest';
import { createJob } from '../../src/job/create-job.ts';
import { createLocalVisitor } from '../../src/visit/local-visitor.ts';
import { delayed, type Handler, htmlDocument, send, serve } from '../support/site.ts';
import { scripted, shareBrowser } from './browser.ts';

const sandboxed = (body: string, head = '', policy = 'sandbox'): Handler =>
  send(200, 'text/html', htmlDocument('Page', `<main>${body}</main>`, head), { 'content-security-policy': policy });

describe('a page whose Content-Security-Policy lets no script run', () => {
  const { read } = shareBrowser({ timeout: '12s' });

  test.for(['sandbox', 'sandbox allow-same-origin'])('is read as it is shown, under "%s"', async (policy) => {
    const body = `<p>Shown</p><p class="gone">Hidden</p><noscript><p>Fallback</p></noscript>
      <details><summary>More</summary><p>Folded</p></details>
      <div><template shadowrootmode="closed"><p>Closed</p></template></div>
      <script>document.write('<p>Scripted</p>')</script>`;
    const site = await serve({
      '/': sandboxed(body, '<link rel="stylesheet" href="/late.css">', policy),
      '/late.css': delayed(150, send(200, 'text/css', '.gone { display: none }')),
      '/next': scripted(`setTimeout(() => say('Timed'), 100)`),
    });
    expect((await read(site)).lines).toEqual(['Shown', 'Fallback', 'More', 'Folded', 'Closed']);
    expect((await read(site, '/next')).lines).toEqual(['Intro', 'Timed']);
  });

  test('does not hold up the page that frames it', async () => {
    const site = await serve({
      '/': htmlDocument('Page', '<main><p>Top</p><iframe src="/frame"></iframe></main>'),
      '/frame': sandboxed('<p>Framed</p>', '', 'sandbox allow-same-origin'),
    });
    const { lines, visit } = await read(site);
    expect(lines).toEqual(['Top', 'Framed']);
    expect(visit.wait?.open).toEqual([]);
  });

  test('is inspected by a check, teaches no template, and leaves the session its storage', async ({
    onTestFinished,
    signal,
  }) => {
    const site = await serve({ '/': sandboxed('<p>Shown</p>'), '/next': scripted(`say(localStorage.theme)`) });
    const job = createJob({ seeds: [site.url()], concurrency: 1, timeout: '12s' });
    const visitor = createLocalVisitor({ ...job, inspect: true, a11y: true }, () => {});
    onTestFinished(() => visitor.close());
    const request = {
      path: 'full' as const,
      rules: { scopes: [site.url()], seeds: [], include: [], exclude: [], robots: {}, signedIn: false },
      spacingMs: 0,
      session: { cookies: [], origins: [{ origin: site.origin, localStorage: [{ name: 'theme', value: 'dark' }] }] },
    };

    const visit = await visitor.visit(
      { ...request, url: site.url(), captureSession: true, observeScripts: true },
      signal,
    );
    expect(visit).toMatchObject({ kind: 'loaded', scripts: undefined, session: { origins: [] } });
    expect(visit).toMatchObject({ inspection: { exceptions: [], violations: [] } });
    expect(JSON.stringify(await visitor.visit({ ...request, url: site.url('/next') }, signal))).toContain('["dark"]');
  });
});
