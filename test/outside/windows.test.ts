// Plays Windows' rule that a file which some process holds open can be neither deleted nor replaced.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { replaceFile } from '../../src/export/replace-file.ts';
import { surveyStore } from '../../src/store/clear-store.ts';
import { subject } from '../crawl/harness.ts';
import { page } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const scanner = vi.hoisted(() => ({ holdsFor: 0 }));

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const refuse = (code: string): never => {
    throw Object.assign(new Error(code), { code, syscall: 'open' });
  };
  return {
    ...fs,
    rmSync: (...args: Parameters<typeof fs.rmSync>) =>
      /runs.\w+\.db/.test(String(args[0])) && fs.existsSync(args[0]) ? refuse('EBUSY') : fs.rmSync(...args),
    renameSync: (from: string, to: string) => (scanner.holdsFor-- > 0 ? refuse('EPERM') : fs.renameSync(from, to)),
  };
});

test("a finished run's file that cannot be deleted holds no text, and is no run to resume", async () => {
  const { site, dataDir, crawl } = await subject({ '/': page('Zeppelin') });
  await crawl();
  const files = readdirSync(join(dataDir, 'runs')).map((name) => readFileSync(join(dataDir, 'runs', name), 'latin1'));
  expect(files.length).toBeGreaterThan(0);
  expect(files.join()).not.toContain(site.origin);
  expect(surveyStore(dataDir).others).toEqual([]);

  site.routes['/'] = page('Changed');
  const { notices, targets } = await crawl({ resume: true, remove: ['aside'] });
  expect(notices).toContain('There is no unfinished crawl of these seeds, so this one starts afresh.');
  expect(targets[0]?.changed).toHaveLength(1);
});

test('a file is replaced once a virus scanner has let go of it', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const file = join(tempDir(), 'pages.csv');
  writeFileSync(file, 'old');
  scanner.holdsFor = 2;
  await replaceFile(file, ['new']);
  expect(readFileSync(file, 'utf8')).toBe('new');
});
