import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findInstalledBrowser } from '../../src/visit/browser/find-browser.ts';
import { launchBrowser } from '../../src/visit/browser/launch.ts';
import { subject } from '../crawl/harness.ts';
import { createAuthority } from '../support/authority.ts';
import { runCli } from '../support/cli.ts';
import { listen } from '../support/ports.ts';
import { app, page, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const [shell = '', full = ''] = await Promise.all([false, true].map((headed) => findInstalledBrowser({ headed })));

describe.for([
  ['the headless shell', shell],
  ['a full browser', full],
])('%s', ([, browserPath]) => {
  test('requests nothing that a gate bars, by whatever way a page opens or leads to it', async () => {
    const speculate = (name: string): string => JSON.stringify({ prefetch: [{ urls: [`/barred/${name}`] }] });
    const tricks = `
      const add = (html) => (main.insertAdjacentHTML('beforeend', html), main.lastElementChild);
      main.innerHTML = '<h1>Home</h1><p>Some text.</p>';
      add('<a href="/barred/link" target="_blank">a</a>').click();
      add('<a href="/barred/named" target="other" rel="opener">b</a>').click();
      add('<form action="/barred/form" target="_blank"></form>').submit();
      add('<a href="/barred/control">c</a>').dispatchEvent(new MouseEvent('click', { ctrlKey: true, bubbles: true }));
      add('<iframe></iframe>').contentWindow.open(location.origin + '/barred/frame');
      add('<link rel="prefetch" href="/barred/prefetch">');
      document.head.append(Object.assign(document.createElement('script'), { type: 'speculationrules', text: '${speculate('added')}' }));
      add('<button aria-expanded="false">More</button>').onclick = () => add('<a href="/barred/pressed" target="_blank">d</a>').click();
      add('<a href="/moved">e</a><a href="/last">f</a>');`;
    const { site, crawl } = await subject({
      '/robots.txt': text('User-agent: *\nDisallow: /barred/'),
      '/': app('Home', tricks, `<script type="speculationrules">${speculate('parsed')}</script>`),
      '/moved': (_, res) => void res.writeHead(302, { location: '/barred/redirect' }).end(),
      '/last': page('Last'),
    });
    expect((await crawl({ render: 'always', browserPath })).heldPaths).toEqual(['/', '/last']);
    expect(site.requests.map(({ path }) => path).filter((path) => path.startsWith('/barred'))).toEqual([]);
  });

  test('trusts a private authority as Node does, and no server that only claims it', async () => {
    const authority = createAuthority();
    const cwd = tempDir();
    writeFileSync(join(cwd, 'ca.pem'), authority.root);
    const requested: string[] = [];
    async function serveSecurely(options: object, html: string): Promise<string> {
      const server = createServer(options, ({ url = '' }, res) => {
        requested.push(url);
        res.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end(html);
      });
      onTestFinished(() => server.close().closeAllConnections());
      return `https://127.0.0.1:${await listen(server)}`;
    }
    const stranger = createAuthority().issue();
    const impostor = await serveSecurely({ ...stranger, cert: stranger.cert + authority.root }, '');
    const script = (name: string): string =>
      `await fetch('${impostor}/stolen', { mode: 'no-cors' }).catch(() => {}); main.textContent = 'This is ${name}.'`;
    const seeds = await Promise.all(
      ['one', 'two'].map((name) => serveSecurely(authority.issue(), app(name, script(name)))),
    );
    const run = (env: object) =>
      runCli([...seeds, '--no-meili', '--json', '--max-retries', '0', '--browser-path', browserPath!], {
        cwd,
        env: { ...env },
      });

    expect(await run({})).toMatchObject({ code: 3, stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS') });
    for (const name of browserPath === shell ? ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'] : ['NODE_EXTRA_CA_CERTS']) {
      expect(JSON.parse((await run({ [name]: join(cwd, 'ca.pem') })).stdout), name).toMatchObject({
        indexed: 2,
        failures: [],
      });
    }
    expect(requested).not.toContain('/stolen');
  });
});

test("the switches that replace Playwright's keep all that those hold", async () => {
  const browser = await launchBrowser({ headed: false }, () => {});
  onTestFinished(() => browser.close());
  const { commandLine } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getInfo');
  for (const name of ['disable-features', 'blink-settings']) {
    const [theirs = [], ours] = Array.from(commandLine.matchAll(new RegExp(`--${name}=(\\S+)`, 'g')), ([, list = '']) =>
      list.split(','),
    );
    expect(theirs.length, name).toBeGreaterThan(3);
    expect(ours, name).toEqual(expect.arrayContaining(theirs));
  }
});

describe.skipIf(process.platform !== 'linux')('of the browsers on a machine', () => {
  const SNAP_STUB = `echo "Command 'chromium-browser' requires the chromium snap to be installed." >&2; exit 1`;
  const WORKS = `exec ${shell} --no-sandbox "$@"`;
  const IN_DOCKER = `case "$*" in *--no-sandbox*) ${WORKS};; esac
    echo 'Failed to move to new namespace: PID namespaces supported, Network namespace supported, but failed: errno = Operation not permitted' >&2; exit 1`;

  /** Starts a browser as a user who is not root, with only these scripts on the path. */
  async function launchAmong(scripts: Record<string, string>): Promise<string[]> {
    const bin = join(tempDir(), 'bin');
    mkdirSync(bin);
    for (const [name, script] of Object.entries(scripts)) {
      writeFileSync(join(bin, name), `#!/bin/sh\nPATH=${process.env.PATH}\n${script}\n`);
      chmodSync(join(bin, name), 0o755);
    }
    const getuid = vi.spyOn(process, 'getuid').mockReturnValue(1000);
    vi.stubEnv('PATH', bin);
    onTestFinished(() => {
      getuid.mockRestore();
      vi.unstubAllEnvs();
    });
    const notices: string[] = [];
    const browserPath = Object.keys(scripts).length === 1 ? join(bin, Object.keys(scripts)[0]!) : undefined;
    await (await launchBrowser({ headed: false, browserPath }, (notice) => notices.push(notice))).close();
    return notices;
  }

  test('a broken one is passed over, as is one that cannot have its sandbox where another can', async () => {
    expect(await launchAmong({ chromium: IN_DOCKER, 'chromium-browser': SNAP_STUB, 'google-chrome': WORKS })).toEqual(
      [],
    );
  });

  test('one runs without its sandbox, in whatever words that fails', async () => {
    expect(await launchAmong({ chrome: IN_DOCKER })).toEqual([expect.stringContaining('sandbox')]);
  });

  test.for([
    [SNAP_STUB, 'requires the chromium snap'],
    ["echo 'chrome: error while loading shared libraries: libnss3.so' >&2; exit 127", 'playwright install-deps'],
    ["echo 'Missing X server or $DISPLAY' >&2; exit 1", 'A window needs a display'],
  ])('one that does not start says why', async ([script = '', message]) => {
    await expect(launchAmong({ chrome: script })).rejects.toThrow(message);
  });
});
