// `npm start -- <arguments>`: the command, run from a checkout.
import { pathToFileURL } from 'node:url';
import { BIN } from './setup/build-stamp.mjs';
import { setUp } from './setup/set-up.mjs';

const bringsBrowser = process.argv.some((arg) => arg.startsWith('--browser-path'));
await setUp(bringsBrowser || process.argv[2] === 'clear' ? [] : ['chromium']);

// npm has moved to the package's root, but relative paths are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(BIN).href);
