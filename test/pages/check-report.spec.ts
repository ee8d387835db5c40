import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { check } from '../../dist/index.js';
import { expect, test } from './fixtures.ts';

const HOME = `<!doctype html><meta charset="utf-8"><title>Home</title><h1>Home</h1><a href="/old/menu">Menu</a>
  <div style="height: 3000px"></div><a href="/café/menu" style="display: block; width: 300px">Café</a><div style="height: 3000px"></div>`;

test('the report of a check marks each fault in its picture, and filters by words also after Back', async ({
  page,
  dataDir,
}) => {
  const server = createServer(({ url }, res) =>
    res.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end(url === '/' ? HOME : 'No'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const html = join(dataDir, 'report.html');
  try {
    await check({ seeds: [origin], html });
    await page.goto(pathToFileURL(html).href);
    await expect(page.getByText('Pages checked (1)')).toBeVisible();

    await page.getByRole('searchbox').fill('menu CAFÉ');
    await expect(page.getByRole('article')).toHaveCount(1);
    const markedRows = await page.getByRole('img').evaluate((image: HTMLImageElement) => {
      const context = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d')!;
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(100, 0, 1, image.naturalHeight);
      return Array.from({ length: image.naturalHeight }, (_, y) => y).filter(
        (y) => data[4 * y]! > data[4 * y + 1]! + 80,
      );
    });
    expect(markedRows.length).toBeGreaterThan(1);
    expect(markedRows.every((y) => Math.abs(y - 300) < 30)).toBe(true);

    await page.getByRole('link', { name: `${origin}/café/menu` }).click();
    await page.goBack();
    await expect(page.getByRole('searchbox')).toHaveValue('menu CAFÉ');
    await expect(page.getByRole('article')).toHaveCount(1);
  } finally {
    server.close().closeAllConnections();
  }
});
