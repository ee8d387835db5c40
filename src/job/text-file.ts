import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '../model/errors.ts';
import { quote, usageError } from './usage-error.ts';

/** Reads a file however an editor, a shell or a spreadsheet saved it. Lines end in `\n`. */
export function readTextFile(file: string, option: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    // A file's content is easily passed in place of its name, and it may be secret.
    const name = /[{\n]/.test(file) ? 'its file' : quote(file);
    throw usageError(
      `${option} cannot read ${name}: ${/^E[A-Z]+: ([^,]+)/.exec(messageOf(error))?.[1] ?? 'bad name'}.`,
    );
  }
  // A byte order mark overrides the encoding. Windows-1252 is what Excel writes on Western systems.
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
  // PowerShell's `>>` appends UTF-16 to a file of any encoding. Without its NULs, that is right for Latin-1 only.
  if (/\0[^\0]{2,}\0/.test(text))
    throw usageError(
      `${option} cannot read ${quote(file)}: it holds UTF-16 with no byte order mark; save it as UTF-8.`,
    );
  return text.replaceAll('\0', '').replace(/\r\n?/g, '\n');
}
