import { expect, test } from 'vitest';
import { Secrets } from '../../src/auth/secrets.ts';
import { explain } from '../../src/index.ts';
import { createJob } from '../../src/job/create-job.ts';
import { subject } from '../crawl/harness.ts';
import { scripted } from '../reading/browser.ts';
import { runCli } from '../support/cli.ts';
import { type Handler, page, redirect, serve, sitemap, status, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { basic, bytesIn, cookie, locked, published } from './locks.ts';

/** Its end is looked for, so that must not turn up by chance in a hash, a time or a port. */
const KEY = 'k3y/with+signs=qz9wx7vy';
const ESCAPED = encodeURIComponent(KEY);
const ANY_SECRET = new RegExp(`qz9wx7vy|hunter22|${basic('ann:hunter22').slice(6)}`);

test.for(['auto', 'never'])(
  'a site that repeats secrets gets none into any output or file (render %s)',
  async (render) => {
    const site = await serve({});
    const echo: Handler = ({ headers }) =>
      page('Echo', { body: `<p>You sent ${JSON.stringify(headers)}, which is hunter22.</p>` });
    site.routes = locked(
      {
        '/': page('Home', {
          links: [
            '/echo',
            '/moved',
            '/away',
            '/throws',
            `/needs?key=${ESCAPED}`,
            `/dead?key=${ESCAPED}`,
            `/${ESCAPED}/delete`,
          ],
        }),
        '/robots.txt': text(`Sitemap: /map.xml?key=${ESCAPED}\nSitemap: /down.xml?key=${ESCAPED}`),
        '/map.xml': sitemap([site.url(`/listed?key=${ESCAPED}`)]),
        '/down.xml': status(500),
        '/echo': echo,
        '/moved': redirect(`/target?key=${ESCAPED}`),
        '/away': redirect(site.url(`/${ESCAPED}.pdf`).replace('//', '//ann:hunter22@')),
        '/target': page('Target'),
        '/throws': scripted(
          `await fetch('/api/hunter22', { method: 'PUT' }); await fetch('/down.xml?${ESCAPED}'); throw new Error('${KEY}');`,
        ),
        [`/needs?key=${ESCAPED}`]: page('Needs'),
        [`/listed?key=${ESCAPED}`]: page('Listed'),
      },
      ({ headers }) => headers['x-key'] === KEY && headers.authorization === basic('ann:hunter22'),
    );
    const cwd = tempDir();
    const env = { RENDER_CRAWL_HEADERS: `X-Key: ${KEY}`, RENDER_CRAWL_BASIC_AUTH: 'ann:hunter22' };
    const flags = ['--no-meili', '--json', '-v', '--jsonl', 'pages.jsonl', '--max-retries', '0', '--render', render];

    const { code, stdout, stderr } = await runCli([site.origin, ...flags], { cwd, env });

    expect(code).toBe(0);
    for (const path of ['/needs', '/listed', '/target'])
      expect(bytesIn(cwd)).toContain(`"url":"${site.url(path)}?key=REDACTED"`);
    expect(stdout + stderr).not.toMatch(ANY_SECRET);
    expect(ANY_SECRET.exec(bytesIn(cwd))?.[0]).toBeUndefined();
  },
);

test('events and explanations hold no secret of a session', async () => {
  const token = 'tok-qz9wx7vy-abcdef';
  const { site, crawl, dataDir } = await subject({
    '/': redirect(`/home?sid=${token}`),
    '/home': page('Home', { body: `<p>${token}</p>` }),
  });
  const storageState = { cookies: [cookie('sid', token)] };
  const events: unknown[] = [];

  const result = await crawl({ storageState, onEvent: (event) => events.push(event) });
  const explanation = await explain({ url: site.origin, storageState, render: 'never', dataDir });

  expect(explanation.load?.hops).toEqual([{ url: site.url('/home?sid=REDACTED'), status: 302 }]);
  expect(JSON.stringify([result, events, explanation, await published(dataDir, result)])).not.toContain('qz9wx7vy');
});

test('a password that is a word stays in text and addresses, but not as a parameter or in a message', () => {
  const headers = { 'Accept-Language': 'de-DE,de', 'X-Api-Version': '2024-01-01' };
  const secrets = new Secrets(createJob({ seeds: ['https://preview.example.com'], basicAuth: 'ann:preview', headers }));

  expect(secrets.maskUrl('https://preview.example.com/preview/2024-01-01?pw=preview')).toBe(
    'https://preview.example.com/preview/2024-01-01?pw=REDACTED',
  );
  expect(secrets.maskMessage('https://preview.example.com/preview: bad password preview.')).toBe(
    'https://preview.example.com/preview: bad password REDACTED.',
  );
});

test('a mask is undone only for the origin that wrote the secret', () => {
  const secrets = new Secrets(createJob({ seeds: ['https://ann:hunter22@a.example', 'https://b.example'] }));

  expect(secrets.unmaskUrl(secrets.maskUrl('https://a.example/?pw=hunter22'))).toBe('https://a.example/?pw=hunter22');
  expect(secrets.unmaskUrl('https://b.example/?pw=REDACTED')).toBe('https://b.example/?pw=REDACTED');
});
