import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { encodingOf } from '../../job/text-file.ts';

/** Adds a line in the file's own encoding and line ending. The bytes that are there stay as they are. */
export function appendLine(file: string, line: string): void {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const encoding = encodingOf(bytes);
  const content = new TextDecoder(encoding).decode(bytes);
  const end = content.includes('\r\n') ? '\r\n' : '\n';
  const text = (/(?:^|\n)$/.test(content) ? '' : end) + line + end;
  const encoded = Buffer.from(text, encoding.startsWith('utf-16') ? 'utf16le' : 'utf8');
  appendFileSync(file, encoding === 'utf-16be' ? encoded.swap16() : encoded);
}
