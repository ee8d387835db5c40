import { parseArgs } from 'node:util';

const GROUPS = { ours: ['default', 'always', 'again'], peers: ['crawlee', 'adaptive'] };
const CONTENDERS = Object.values(GROUPS).flat();

function count(values, flag) {
  if (values[flag] === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(values[flag])) throw new Error(`--${flag} takes a whole number above 0.`);
  return Number(values[flag]);
}

function contendersIn(list) {
  const names = list.split(',').flatMap((name) => GROUPS[name] ?? name);
  if (!names.every((name) => CONTENDERS.includes(name)))
    throw new Error(`--only takes a comma-separated list of: ${[...Object.keys(GROUPS), ...CONTENDERS].join(', ')}.`);
  // A second crawl needs a first.
  return new Set(names.includes('again') ? ['default', ...names] : names);
}

function parse(parts) {
  const text = { type: 'string' };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: text, 'max-pages': text, 'peer-concurrency': text },
  });
  if (!positionals.every((name) => parts.includes(name))) throw new Error(`The parts are: ${parts.join(', ')}.`);
  // The one-page part has contenders of its own, so with --only it runs just when it is named.
  const usualParts = values.only === undefined ? parts : parts.filter((name) => name !== 'one-page');
  return {
    parts: positionals.length > 0 ? positionals : usualParts,
    contenders: contendersIn(values.only ?? 'ours,peers'),
    maxPages: count(values, 'max-pages'),
    peerConcurrency: count(values, 'peer-concurrency'),
  };
}

/** The command line of the speed benchmark. A mistake in it ends the process. */
export function readOptions(parts) {
  try {
    return parse(parts);
  } catch (error) {
    console.error(error.message);
    process.exit(2);
  }
}
