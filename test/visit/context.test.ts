import { expect, test } from 'vitest';
import { createJob } from '../../src/job/create-job.ts';
import { LIBRARY } from '../../src/job/front-end.ts';
import { proxyOf } from '../../src/visit/browser/context.ts';

test('in the browser too, each name in NO_PROXY stands for its subdomains', () => {
  const env = { HTTP_PROXY: 'proxy.example:3128', NO_PROXY: '1corp.example,wiki:8080,10.0.0.1,10.1.0.0/16,fe80::1' };
  const job = createJob({ seeds: ['http://site.example'] }, { ...LIBRARY, env });
  const bypass = proxyOf(job, 'http://site.example')?.bypass?.split(',');
  expect(bypass?.filter((entry) => entry.startsWith('.'))).toEqual(['.1corp.example', '.wiki:8080', '.localhost']);
});
