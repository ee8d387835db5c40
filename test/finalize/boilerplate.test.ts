import { expect, test } from 'vitest';
import { SITE } from '../support/documents.ts';
import { finalized, readingOf } from './finalized.ts';

test('a page with facets loses the line that pages without any repeat', () => {
  const pageAbout = (topic: string, head = '') =>
    readingOf(
      `<html lang="en">${head}<main><h1>${topic}</h1><p>All about ${topic}.</p></main><div>Made by the guild</div>`,
    );
  const { documentOf } = finalized({
    ...Object.fromEntries(['oak', 'ash', 'elm', 'fir'].map((topic) => [`/${topic}`, pageAbout(topic)])),
    '/yew': pageAbout('yew', '<meta name="docsearch:version" content="2">'),
  });
  for (const topic of ['oak', 'yew']) expect(JSON.stringify(documentOf(`${SITE}/${topic}`))).not.toContain('guild');
});
