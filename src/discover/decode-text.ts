import { TextDecoder } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer';
import { type ByteStream, peek } from '../net/byte-stream.ts';

/** UTF-8, unless a byte order mark or a declaration says otherwise. */
export async function* decodeText(bytes: ByteStream): AsyncGenerator<string> {
  // Not the library's `DecodeStream`: it holds back the first kilobyte, which a broken connection would then lose.
  const { head, whole } = await peek(bytes, 2);
  const decoder = new TextDecoder(getEncoding(head, { defaultEncoding: 'UTF-8' }));
  for await (const chunk of whole) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}
