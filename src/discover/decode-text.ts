import { TextDecoder } from 'node:util';
import { type ByteStream, peek } from '../net/byte-stream.ts';

const DECLARED_ENCODING = /^\s*<\?xml[^>]*\sencoding=["']((?:iso-8859|windows)-\d+)["']/i;

/** UTF-8, unless the first bytes show UTF-16 or declare a legacy encoding. A byte order mark is dropped. */
export async function* decodeText(bytes: ByteStream): AsyncGenerator<string> {
  const { head, whole } = await peek(bytes, 2);
  const decoder = decoderFor(head.toString('latin1', 0, 200));
  for await (const chunk of whole) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

function decoderFor(start: string): TextDecoder {
  if (start.startsWith('\xff\xfe') || start.startsWith('<\0')) return new TextDecoder('utf-16le');
  if (start.startsWith('\xfe\xff') || start.startsWith('\0<')) return new TextDecoder('utf-16be');
  try {
    return new TextDecoder(DECLARED_ENCODING.exec(start)?.[1]);
  } catch {
    return new TextDecoder();
  }
}
