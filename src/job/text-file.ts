import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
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
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  // PowerShell's `>>` appends UTF-16 to a file of any encoding.
  return text.replaceAll('\0', '').replace(/\r\n?/g, '\n');
}

export function encodingOf(bytes: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252' {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  // The latter is what Excel writes on Western systems.
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}
