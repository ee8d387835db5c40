import {
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
} from 'yaml';
import type { RenderCrawlError } from '../../model/errors.ts';
import { quote, usageError } from '../usage-error.ts';
import type { Path } from './manifest-error.ts';

const INDENTATION = 'the indentation does not fit, or a value that holds ": " lacks its quotes';
const QUOTE_IT = 'a value that starts with this character must be in quotes';

/** The parser's own messages may repeat the file, secrets and all. */
const PROBLEMS: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: QUOTE_IT,
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts an escape; write \\\\, or in YAML use single quotes',
  BAD_INDENT: 'the indentation does not fit, or a bracket is not closed',
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: INDENTATION,
  MISSING_CHAR: 'a colon, a comma, a dash, a space or a closing quote is missing',
  MULTILINE_IMPLICIT_KEY: 'a key needs a colon and a space after it, and the indentation of its neighbours',
  MULTIPLE_DOCS: 'a second document starts here, but a manifest is one job',
  TAB_AS_INDENT: 'YAML is indented with spaces, not tabs',
  TAG_RESOLVE_FAILED: 'a value that starts with ! must be in quotes',
};

/** What a pasted text brings along. The parser sees only the consequences. */
const STRAYS: [line: RegExp, problem: string][] = [
  [/^\s*```/, 'this is the fence of a Markdown code block; delete it'],
  [/^\s*\/[/*]/, 'a comment starts with #, and JSON has none'],
  [/[:-]\u00a0/, 'this line has a no-break space; type a plain one'],
];

/** Stand-ins for the braces of `${NAME}`, which would otherwise end a value inside `[…]` or `{…}`. */
const [OPEN, CLOSE] = ['\uE000', '\uE001'];

/** A YAML or JSON text, which knows the line of each value. */
export class YamlSource {
  readonly content: unknown;
  readonly #name: string;
  readonly #text: string;
  readonly #lines = new LineCounter();
  readonly #document: Document.Parsed;

  /** Throws a `usage` error for what is not YAML, and for YAML that does not mean what it seems to. */
  constructor(text: string, name: string) {
    this.#name = name;
    this.#text = text;
    const masked = text.replace(/\$\{([^{}\n"']*)\}/g, `$$${OPEN}$1${CLOSE}`);
    this.#document = parseDocument(masked, {
      lineCounter: this.#lines,
      merge: true,
      prettyErrors: false,
      logLevel: 'error',
    });

    const oddSpace = /^ *[^\S \t\n]/m.exec(text);
    if (oddSpace) throw this.#errorAt(oddSpace.index, 'this line is indented with no-break spaces; type plain ones.');
    const faults = [...this.#document.errors, ...this.#document.warnings].sort((a, b) => a.pos[0] - b.pos[0]);
    const fault = faults.find(({ code }) => code === 'TAB_AS_INDENT') ?? faults[0];
    if (fault) throw this.#errorAt(fault.pos[0], `${this.#describe(fault.code, fault.pos[0])}.`);

    visit(this.#document, {
      Alias: (_, alias) => {
        if (!alias.resolve(this.#document))
          throw this.#errorAt(alias.range?.[0], 'a value that starts with * must be in quotes.');
      },
      Scalar: (_, scalar) => this.#restore(scalar),
    });
    try {
      this.content = this.#document.toJS();
      JSON.stringify(this.content);
    } catch {
      throw usageError(`${name} has aliases that hold themselves, repeat too often, or merge what is no mapping.`);
    }
  }

  /** As `job.yml:8: …`, with the line of `path` or of as much of it as there is. */
  error(path: Path, message: string): RenderCrawlError {
    return this.#errorAt(this.#find(path).offset, message);
  }

  /** How the value at `path` was written if it has no quotes, and the comment behind it. */
  bareAt(path: Path): { source: string; comment?: string } | undefined {
    const { node } = this.#find(path);
    if (!isScalar(node) || node.type !== 'PLAIN') return undefined;
    const [start = 0, end = 0] = node.range ?? [];
    return { source: this.#text.slice(start, end), comment: /^ *#(.*)/.exec(this.#text.slice(end))?.[1] };
  }

  #find(path: Path): { node?: unknown; offset?: number } {
    let node: unknown = this.#document.contents;
    let offset = this.#document.contents?.range[0];
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
      const child = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const mark = pair?.key ?? child;
      if (!isNode(mark)) return { offset };
      offset = mark.range?.[0];
      node = isAlias(child) ? child.resolve(this.#document) : child;
    }
    return { node, offset };
  }

  #restore(scalar: Scalar): void {
    if (typeof scalar.value !== 'string') return;
    const [start, end] = scalar.range ?? [];
    const trap = trapIn(this.#text.slice(start, end), scalar.type);
    if (trap !== undefined) throw this.#errorAt(start, `${trap}.`);
    const value = scalar.value.replaceAll(OPEN, '{').replaceAll(CLOSE, '}');
    // The line break that ends a block would become part of a pattern or a key.
    scalar.value = scalar.type?.startsWith('BLOCK') ? value.trimEnd() : value;
  }

  #describe(code: ErrorCode, offset: number): string {
    const [line = ''] = this.#text.slice(this.#lines.lineStarts[this.#lines.linePos(offset).line - 1]).split('\n', 1);
    const stray = STRAYS.find(([pattern]) => pattern.test(line));
    if (stray) return stray[1];
    if (code !== 'DUPLICATE_KEY')
      return PROBLEMS[code] ?? 'this is not valid YAML or JSON; check quotes, brackets and indentation';
    const [key = ''] = /[^\s:"']+/.exec(this.#text.slice(offset)) ?? [];
    return `the key ${quote(key)} is there twice; merge the two, or start a list item with "- "`;
  }

  #errorAt(offset: number | undefined, message: string): RenderCrawlError {
    const { line } = this.#lines.linePos(Math.min(offset ?? 0, this.#text.trimEnd().length));
    return usageError(`${this.#name}:${Math.max(line, 1)}: ${message}`);
  }
}

function trapIn(source: string, type: Scalar.Type | undefined): string | undefined {
  if (type === 'QUOTE_DOUBLE')
    return /(?<!\\)(?:\\\\)*\\[0abefnrtvLNP_]/.test(source) ? PROBLEMS.BAD_DQ_ESCAPE : undefined;
  if (type !== 'PLAIN') return undefined;
  if (source.includes('\n')) return 'this value runs on into the next line; check the indentation there';
  return /^[“”„‘’]/.test(source)
    ? 'these quotes are curly, so they would be part of the value; type straight ones'
    : undefined;
}
