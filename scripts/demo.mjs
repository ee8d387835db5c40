// `npm run demo [-- --meili-url URL --meili-key KEY]`
import { parseArgs } from 'node:util';
import { messageOf } from './setup/run.mjs';
import { setUp } from './setup/set-up.mjs';

try {
  const { values } = parseArgs({ options: { 'meili-url': { type: 'string' }, 'meili-key': { type: 'string' } } });
  await setUp(['chromium']);

  const { tellStory } = await import('./demo/story.mjs');
  await tellStory({
    meiliUrl: values['meili-url'] ?? (process.env.MEILISEARCH_URL || undefined),
    meiliKey: values['meili-key'] ?? (process.env.MEILISEARCH_API_KEY || undefined),
  });
} catch (error) {
  console.error(`The demo stopped: ${messageOf(error)}`);
  process.exitCode = 1;
}
