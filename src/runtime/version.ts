import { createRequire } from 'node:module';

const readPackage: (path: string) => { version: string } = createRequire(import.meta.url);

export const VERSION: string = readPackage('../../package.json').version;
