import { brotliCompressSync, constants, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { BODY_TOO_LARGE, DOM_TOO_LARGE } from '../../src/visit/answer.ts';
import { type Handler, page, send, serve } from '../support/site.ts';
import { scripted, shareBrowser } from './browser.ts';

const { visit, read } = shareBrowser();

/** Words, since it is their layout that takes gigabytes and keeps the renderer from saying how much has arrived. */
const WORDS = Buffer.alloc(LIMITS.pageBytes + 1, 'word ');
const GZIPPED = gzipSync(WORDS);
const gzipped = (type = 'text/html'): Handler => send(200, type, GZIPPED, { 'content-encoding': 'gzip' });

test.for([
  ['identity', 'chunked', () => WORDS],
  ['gzip', 'chunked', () => GZIPPED],
  ['gzip', 'of known length', () => GZIPPED],
  ['deflate', 'chunked', () => deflateSync(WORDS)],
  ['br', 'of known length', () => brotliCompressSync(WORDS, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })],
] as const)('a body one byte past the limit is refused: %s, %s', async ([encoding, framing, encode]) => {
  const body = encode();
  const length = framing === 'chunked' ? {} : { 'content-length': body.length };
  const site = await serve({ '/': send(200, 'text/html', body, { 'content-encoding': encoding, ...length }) });
  expect(await visit(site)).toMatchObject(BODY_TOO_LARGE);
});

test.for([
  ['a frame', '<iframe src="/html"></iframe>'],
  ['a frame of plain text', '<iframe src="/text"></iframe>'],
  ['a sandboxed frame', '<iframe sandbox src="/html"></iframe>'],
  ['a frame whose window was used before it loaded', '<iframe src="/html"></iframe><script>frames[0].x = 1</script>'],
])('%s past the limit fails its page', async ([, body]) => {
  const site = await serve({ '/': page('Framing', { body }), '/html': gzipped(), '/text': gzipped('text/plain') });
  expect(await visit(site)).toMatchObject(BODY_TOO_LARGE);
});

const PARAGRAPHS = '<p>word</p>'.repeat(LIMITS.domNodes / 2 + 1);
const fill = (target: string): string => `${target}.innerHTML = '<p>word</p>'.repeat(${LIMITS.domNodes / 2 + 1})`;

test.for([
  ['the parser', page('Many', { body: PARAGRAPHS })],
  ['a script', scripted(fill('main'))],
  ['a script, in a shadow root', scripted(fill(`say('').attachShadow({ mode: 'closed' })`))],
  ['a frame', page('Framing', { body: '<iframe src="/many"></iframe>' })],
] as const)('too many nodes are refused when they come from %s', async ([, home]) => {
  expect(await visit(await serve({ '/': home, '/many': PARAGRAPHS }))).toMatchObject(DOM_TOO_LARGE);
});

test('a large page within the limits can measure itself while it is parsed, and is then read as usual', async () => {
  let sendRest = (): unknown => undefined;
  const site = await serve({
    '/': (_req, res) => {
      res.writeHead(200, { 'content-type': 'text/html' }).write(`<p hidden>${'word '.repeat(400_000)}</p>
        <p id="box" style="height: 40px">First</p>
        <script>
          const timer = setInterval(() => {
            if (getComputedStyle(document.documentElement).contentVisibility !== 'hidden') return;
            clearInterval(timer);
            fetch('/suspended');
          });
        </script>`);
      sendRest = () => res.end(`<script>document.write('<p>' + box.offsetHeight)</script>`);
    },
    '/suspended': (_req, res) => {
      sendRest();
      res.end();
    },
  });
  expect((await read(site)).lines).toEqual(['First', '40']);
});
