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
  return decode(bytes).replace(/\r\n?/g, '\n');
}

function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || second === 0) return new TextDecoder('utf-16le').decode(bytes);
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // What Excel writes on Western systems.
    return new TextDecoder('windows-1252').decode(bytes);
  }
}
