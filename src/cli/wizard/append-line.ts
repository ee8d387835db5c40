import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Adds a line in the file's own encoding and line ending. The bytes that are there stay as they are. */
export function appendLine(file: string, line: string): void {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  const content = legacyHookDecode(bytes);
  const end = content.includes('\r\n') ? '\r\n' : '\n';
  const text = (/(?:^|\n)$/.test(content) ? '' : end) + line + end;
  const encoded = Buffer.from(text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  appendFileSync(file, encoding === 'utf-16be' ? encoded.swap16() : encoded);
}
