const ASSET = /[\w.~@-]{1,200}\.(m?js|css|map|wasm|json|woff2?|ttf|png|jpe?g|gif|svg|webp|avif|ico)\b/g;
const CACHE_BUSTER = /([?&](?:_|t|ts|v|ver|version|cb|hash|dpl|_rsc)=)[^&#\s]*/g;
const RANDOM_QUERY = /(?<=[?&=])(?:0\.\d{6,}|1\d{9}(?:\d{3})?)(?=&|$)/g;
const BUILD_FOLDER = /(\/_next\/(?:data|static)\/)[\w-]{16,}/g;
/** A commit's or a build's hash, as a folder of a script or style sheet, or as its query. */
const BUILD_ID = /(?<=\/)[\da-f]{7,64}(?=\/[^\s?]*\.(?:m?js|css)\b)|(?<=\.(?:m?js|css)\?(?:\w+=)?)[\da-f]{6,}\b/g;
const VOLATILE = [
  /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /\b\d{4}-\d\d-\d\dT[\d:.]+Z?|\b\d\d:\d\d:\d\d(\.\d+)?/g,
  /\b(?=[a-f]*\d)[\da-f]{10,}\b|\b0\.\d{6,}|\b\d+(\.\d+)? ?ms\b/gi,
  /(?<=\.m?js):\d+(:\d+)?/g,
];

/** A URL without what changes from one request to the next. */
export function withoutCacheBusters(url: string): string {
  return url.replace(CACHE_BUSTER, '$1*').replace(RANDOM_QUERY, '*');
}

/** A URL as it reads on every deploy: without the site's own origin, ports and the hashes in file names. */
export function stableUrl(url: string, ownOrigins: string[]): string {
  return withoutCacheBusters(url)
    .replace(/\b(?:http|ws)s?:\/\/[^/\s'"()]+/g, (origin) =>
      ownOrigins.includes(origin.replace(/^ws/, 'http')) ? '' : origin.replace(/:\d+$/, ''),
    )
    .replace(BUILD_FOLDER, '$1*')
    .replace(BUILD_ID, '*')
    .replace(ASSET, withoutHash);
}

/** The same for a message, which also loses its times and ids. */
export function stableMessage(message: string, ownOrigins: string[]): string {
  const hosts = ownOrigins.map((origin) => new URL(origin)).flatMap(({ host, hostname }) => [host, hostname]);
  let text = stableUrl(message, ownOrigins);
  for (const host of hosts) text = text.replaceAll(host, '*');
  for (const pattern of VOLATILE) text = text.replace(pattern, '*');
  return text.replace(/\s+/g, ' ').slice(0, 300).toWellFormed();
}

function withoutHash(file: string, extension: string): string {
  const isCode = /^(m?js|css)$/.test(extension);
  const mask = (word: string): string => (isHash(word, isCode) ? '*' : word);
  const name = file.slice(0, -extension.length - 1);
  // Rollup's eight characters may hold the very signs that separate words.
  const [, start, last = ''] = /^(.+?[.-])([\w-]{8})$/.exec(name) ?? [];
  const isRollup = start !== undefined && (isCode ? /[A-Z]|\d[a-z]/ : /.[A-Z]|\d[a-wyz]/).test(last);
  return `${isRollup ? `${start}*` : name.replace(/[^.~_-]+/g, mask)}.${extension}`;
}

/** A picture's name may well be a date or a size, while a script's is not. */
function isHash(word: string, isCode: boolean): boolean {
  if (!/\d/.test(word)) return /^[a-f]{8,}$/.test(word);
  if (/^\d+(x\d+)?$/.test(word)) return isCode && word.length >= 8;
  return /^[\da-f]{6,}$/i.test(word) || (word.length >= 8 && (isCode || /\d[a-z]/i.test(word)));
}
