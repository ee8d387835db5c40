export interface PageParts {
  /** HTML for `main`, after the heading. Left out, it is a sentence that no page with another title has. */
  body?: string;
  /** Addresses to link to, in a `nav`. */
  links?: string[];
  /** More HTML for `head`. */
  head?: string;
}

/** A page rendered by the server. */
export function page(title: string, { body = `<p>All about ${title}.</p>`, links = [], head }: PageParts = {}): string {
  return htmlDocument(title, `<nav>${linksTo(links)}</nav><main><h1>${title}</h1>${body}</main>`, head);
}

/** A page that is empty until `source` has run. The script can fill it through the variable `main`. */
export function app(title: string, source: string, head?: string): string {
  const script = `<script type="module">const main = document.querySelector('main');\n${source}</script>`;
  return htmlDocument(title, `<main></main>${script}`, head);
}

export function htmlDocument(title: string, body: string, head = ''): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>${head}</head><body>${body}</body></html>`;
}

export function linksTo(hrefs: string[]): string {
  return hrefs.map((href) => `<a href="${href.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}">Link</a>`).join(' ');
}
