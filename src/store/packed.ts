import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** Text shrinks to a third and lists of links to a tenth. Higher levels take much longer for a few percent. */
const LEVEL = 4;

/**
 * Most values are too short to repeat their own keys, so they refer back to these. Stored blobs rest on each byte's
 * distance from the end: add only at the start.
 */
const COMMON_JSON = Buffer.from(
  '{"title":"","description":"","lang":"en","canonical":"https://","facets":{},"robots":[],"blocks":[{"text":0,' +
    '"level":1,"anchor":"","place":""},{"text":0,"outside":"links","isSecondary":true,"place":""}],' +
    '"asksForPassword":false,"showsOtherThanText":false,"article":{"html":"<h1></h1>\\b<h2 id=\\"\\"></h2>\\b<p>' +
    '</p>\\b<ul><li><p><a href=\\"https://\\"></a></p></li>\\b</ul>"},"hasErrorOverlay":false}' +
    '{"headings":[""],"sections":[{"heading":"","level":2,"anchor":"","offset":0}],"content":"","secondary":null}' +
    '{"fingerprint":"","outcome":{"kind":"indexed"},"links":[{"url":"https://","nofollow":false,"isAction":false}],' +
    '"text":{"hash":"","length":0,"edition":"[\\"en\\"]","titleHash":""},"revalidation":{"expiresAt":0,' +
    '"stateHash":"","validator":{"etag":"\\"\\"","lastModified":"","hash":""},"dependencies":[],"leftNoState":true},' +
    '"lineHashes":{"name":0,"lines":[],"forms":{},"echoes":""}}',
);

/** JSON in a blob. Text that the blob `base` has too takes little room, and `unpack` then needs that same blob. */
export function pack(value: unknown, base?: Uint8Array): Uint8Array {
  const json = Buffer.from(JSON.stringify(value));
  // zlib allocates its whole chunk for each call, which for small values is most of the work.
  const chunkSize = Math.max(1024, json.length >> 1);
  return deflateRawSync(json, { level: LEVEL, chunkSize, dictionary: dictionaryOf(base) });
}

/** It also reads the blobs of earlier formats, which refer to no dictionary. */
export function unpack(blob: Uint8Array, base?: Uint8Array): unknown {
  return JSON.parse(inflate(blob, base).toString());
}

function inflate(blob: Uint8Array, base?: Uint8Array): Buffer {
  return inflateRawSync(blob, { chunkSize: Math.max(1024, blob.length * 6), dictionary: dictionaryOf(base) });
}

function dictionaryOf(base: Uint8Array | undefined): Buffer {
  return base ? inflate(base) : COMMON_JSON;
}
