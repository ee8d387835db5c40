import { parse } from 'dotenv';
import { readTextFile } from './text-file.ts';
import { usageError } from './usage-error.ts';

/** The file may be some app's own, so a line that cannot be read is an error only for whoever needs its name. */
export interface EnvFile {
  name: string;
  /**
   * `isLiteral`: the value stood in single quotes, so `${NAME}` in it is text.
   * Throws a `usage` error that names the line, and never its value, if that line cannot be read.
   */
  get: (name: string) => { line: number; value: string; isLiteral: boolean } | undefined;
}

const WINDOWS_PREFIX = /^[ \t]*(?:set[ \t]+(?=\w+=)|\$env:)/gim;
/** dotenv tells neither lines nor quotes. `stray` is as copied from a Compose file, or left by cmd.exe's `echo "…"`. */
const LINE =
  /^\s*(?:export\s+)?(?<stray>(?:["'\u200b]|- )+(?=\w+=))?(?<key>[\w.-]+)(?<equals>\s*=\s*(?<quote>["'`“”„‘’])?)?/;

export function readEnvFile(name: string, option: string): EnvFile {
  const text = readTextFile(name, option).replace(WINDOWS_PREFIX, '');
  const lines = text.split('\n').map((line) => LINE.exec(line)?.groups);
  // dotenv would cut the password `a#b` short, and it knows no `\\`. Both pass it masked; the text has no NUL.
  const values = new Map(Object.entries(parse(text.replace(/(?<=\S)#/g, '\0h').replaceAll('\\\\', '\0b'))));

  return {
    name,
    get(variable) {
      const line = lines.findLastIndex((groups) => groups?.key === variable) + 1;
      if (line === 0) return undefined;
      const { stray, equals, quote } = lines[line - 1] ?? {};
      const masked = values.get(variable);
      if (masked === undefined || stray || !equals || (quote && masked.startsWith(quote)))
        throw usageError(
          `${name}:${line}: write ${variable}=value, with the value bare or in a pair of straight quotes.`,
        );
      const unescaped = quote === '"' ? masked.replaceAll('\\"', '"').replaceAll('\0b', '\\') : masked;
      const value = unescaped.replaceAll('\0b', '\\\\').replaceAll('\0h', '#');
      return { line, value, isLiteral: quote === "'" || quote === '`' };
    },
  };
}
