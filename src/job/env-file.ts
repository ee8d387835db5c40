import { readTextFile } from './text-file.ts';
import { usageError } from './usage-error.ts';

export interface EnvEntry {
  line: number;
  value: string;
  /** The value stood in single quotes, so `${NAME}` in it is text. */
  isLiteral: boolean;
}

/** The file may be some app's own, so a line that cannot be read is an error only for whoever needs its name. */
export interface EnvFile {
  name: string;
  /** Throws a `usage` error that names the line, and never its value, if that line cannot be read. */
  get: (name: string) => EnvEntry | undefined;
}

const START = /^[^\S\n]*(?:(?:export|set)[^\S\n]+|\$env:)?([A-Za-z_][\w.-]*)/i;
/** As copied from a Compose file, or written by the `echo "…"` of cmd.exe. */
const NEAR_MISS = /^[^\S\n]*(?:set +)?(?:["'\u200b]|- )+([A-Za-z_]\w*)=/i;
const ASSIGNED = /^[^\S\n]*=/;
const QUOTED = /^[^\S\n]*(?:"((?:[^"\\]|\\[\s\S])*)"|'([^']*)'|`([^`]*)`)[^\S\n]*(?:#.*)?(?=\n|$)/;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', '"': '"', '\\': '\\' };

export function readEnvFile(file: string, option: string): EnvFile {
  return parseEnvFile(readTextFile(file, option), file);
}

/** `NAME=value` lines as dotenv and Compose read them. Of two lines with one name, the last counts. */
function parseEnvFile(content: string, name: string): EnvFile {
  const entries = new Map<string, EnvEntry | { line: number }>();
  let line = 1;
  for (let rest = content; rest !== ''; ) {
    const [start = '', variable] = START.exec(rest) ?? [];
    const assigned = variable === undefined ? undefined : ASSIGNED.exec(rest.slice(start.length))?.[0];
    const before = start.length + (assigned?.length ?? 0);
    const read = assigned === undefined ? undefined : readValue(rest.slice(before));
    const meant = (read ? undefined : NEAR_MISS.exec(rest)?.[1]) ?? variable;
    if (meant !== undefined) entries.set(meant, { line, ...read?.entry });

    const end = rest.indexOf('\n', before + (read?.length ?? 0));
    if (end === -1) break;
    line += rest.slice(0, end).split('\n').length;
    rest = rest.slice(end + 1);
  }

  return {
    name,
    get(variable) {
      const entry = entries.get(variable);
      if (entry === undefined || 'value' in entry) return entry;
      throw usageError(
        `${name}:${entry.line}: write ${variable}=value, with the value bare or in a pair of straight quotes.`,
      );
    },
  };
}

function readValue(text: string): { entry: Omit<EnvEntry, 'line'>; length: number } | undefined {
  const [whole, double, single, backticked] = QUOTED.exec(text) ?? [];
  if (whole !== undefined) {
    const unescaped = double?.replace(/\\(.)/g, (escape, letter: string) => ESCAPES[letter] ?? escape);
    const entry = { value: unescaped ?? single ?? backticked ?? '', isLiteral: double === undefined };
    return { entry, length: whole.length };
  }
  const [bare = ''] = text.split('\n', 1);
  const value = bare.replace(/\s#.*/, '').trim();
  return /^["'`“”„‘’]/.test(value) ? undefined : { entry: { value, isLiteral: false }, length: bare.length };
}
