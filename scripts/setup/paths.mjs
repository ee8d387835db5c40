import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Ignored by git, and safe to delete. */
export const CACHE = join(ROOT, '.cache');
