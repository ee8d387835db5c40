// `npm run setup`: installs and builds all that the tests need.
import { setUp } from './setup/set-up.mjs';

await setUp();
