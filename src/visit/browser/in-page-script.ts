import { readFileSync } from 'node:fs';

/** The build puts it in dist/, which this reaches from the sources too. */
const BUNDLE = new URL('../../../dist/in-page.js', import.meta.url);
let script: string | undefined;

/** All of src/in-page as one script. */
export function inPageScript(): string {
  script ??= readFileSync(BUNDLE, 'utf8');
  return script;
}
