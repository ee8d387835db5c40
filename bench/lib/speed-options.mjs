import { parseArgs } from 'node:util';

const SIDES = ['peers', 'render-crawl'];

function count(values, flag) {
  if (values[flag] === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(values[flag])) throw new Error(`--${flag} takes a whole number above 0.`);
  return Number(values[flag]);
}

function parse(parts) {
  const text = { type: 'string' };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: text, 'max-pages': text, 'peer-concurrency': text },
  });
  if (!positionals.every((name) => parts.includes(name))) throw new Error(`The parts are: ${parts.join(', ')}.`);
  if (values.only !== undefined && !SIDES.includes(values.only)) throw new Error(`--only takes ${SIDES.join(' or ')}.`);
  return {
    parts: positionals.length > 0 ? positionals : parts,
    withPeers: values.only !== 'render-crawl',
    withOurs: values.only !== 'peers',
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
