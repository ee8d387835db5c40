import { inert } from '../../report/inert.ts';

/** Markup that is safe as it stands. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = string | number | false | undefined | Markup | Part[];

/** A template for XML or HTML. Every value becomes one line of text, unless it is `Markup` itself. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.reduce((text, string, index) => text + render(parts[index - 1]) + string));
}

export function lines(parts: Part[]): Markup {
  return new Markup(parts.map(render).join('\n'));
}

function render(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(render).join('');
  return part === false || part === undefined ? '' : escape(String(part));
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Markdown's signs are escaped as well, for HTML that stands in Markdown. XML has no way to write U+FFFE and U+FFFF. */
function escape(text: string): string {
  return inert(text.toWellFormed())
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"'`[\]|]/g, (sign) => ENTITIES[sign] ?? `&#${sign.charCodeAt(0)};`);
}
