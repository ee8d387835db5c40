import { createRequire } from 'node:module';

const readManifest: (path: string) => { version: string } = createRequire(import.meta.url);

export const VERSION: string = readManifest('../../package.json').version;
