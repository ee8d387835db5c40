import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { downloadExecutable } from '../../scripts/setup/installers.mjs';
import { executableName, locateProgram } from '../../scripts/setup/locate-program.mjs';
import { ensureProgram } from '../../scripts/setup/programs.mjs';
import { serve, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const NAME = 'sample-server';
let path: string;

beforeEach(() => {
  path = join(tempDir(), executableName(NAME));
  vi.stubEnv('PATH', dirname(path));
  vi.spyOn(console, 'error').mockReturnValue();
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function installer(url: string, usable = true) {
  return { from: url, usable: () => usable, install: () => downloadExecutable(url, path) };
}

describe('ensureProgram', () => {
  test('tries the usable installers in order, and none once the program is there', async () => {
    const site = await serve({ '/unusable': text('no'), '/good': text('program'), '/spare': text('no') });
    const installers = [
      installer(site.url('/unusable'), false),
      ...['/missing', '/good', '/spare'].map((source) => installer(site.url(source))),
    ];

    await ensureProgram(NAME, { installers });
    await ensureProgram(NAME, { installers });

    expect(site.requests.map(({ target }) => target)).toEqual(['/missing', '/good']);
    expect(locateProgram(NAME)).toBe(path);
    expect(readFileSync(path, 'utf8')).toBe('program');
  });

  test('says why each installer failed, and what to do', async () => {
    const site = await serve({});
    const ensuring = ensureProgram(NAME, { installers: [installer(site.url('/missing'))] });
    await expect(ensuring).rejects.toThrow(/Could not install sample-server.*PATH/);
    expect(console.error).toHaveBeenCalledWith(expect.stringContaining('/missing answered 404'));
  });

  test("takes the program that the user's variable names", async () => {
    vi.stubEnv('SAMPLE_SERVER_BIN', process.execPath);
    await ensureProgram(NAME, { installers: [] });
    expect(locateProgram(NAME)).toBe(process.execPath);
  });
});

test('a download that breaks off leaves no program behind', async () => {
  const site = await serve({
    '/': (_req, res) => res.writeHead(200, { 'content-length': 100 }).write('half', () => res.destroy()),
  });
  await expect(downloadExecutable(site.url(), path)).rejects.toThrow('terminated');
  expect(existsSync(path)).toBe(false);
});
