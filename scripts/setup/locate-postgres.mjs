import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { locateProgram } from './locate-program.mjs';

/** Debian and Homebrew keep the server off PATH, in a folder for each version. */
const VERSIONED = [
  { parent: '/usr/lib/postgresql', name: /^\d+$/ },
  { parent: '/opt/homebrew/opt', name: /^postgresql(@|$)/ },
  { parent: '/usr/local/opt', name: /^postgresql(@|$)/ },
];

/**
 * The server's real path, beside which `initdb` lies.
 * @returns {string | undefined}
 */
export function locatePostgres() {
  const versions = VERSIONED.filter(({ parent }) => existsSync(parent)).flatMap(({ parent, name }) =>
    readdirSync(parent)
      .filter((folder) => name.test(folder))
      .map((folder) => join(parent, folder, 'bin', 'postgres')),
  );
  const found = locateProgram('postgres') ?? versions.findLast((path) => existsSync(path));
  return found && existsSync(found) ? realpathSync(found) : found;
}
