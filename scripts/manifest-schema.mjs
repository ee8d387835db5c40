// Writes manifest.schema.json from the built definition.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifestJsonSchema } from '../dist/job/manifest/json-schema.js';
import { ROOT } from './setup/paths.mjs';

writeFileSync(join(ROOT, 'manifest.schema.json'), `${JSON.stringify(manifestJsonSchema(), null, 2)}\n`);
