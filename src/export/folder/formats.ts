import { decodeHTMLAttribute } from 'entities';
import { escapeHtml } from '../../extract/article/markup.ts';
import type { References } from './references.ts';
import type { FileFormat } from './write-folder.ts';

export const TEXT_FILES: FileFormat = { extension: 'txt', render: ({ content }) => `${content}\n` };

export const HTML_FILES: FileFormat = {
  extension: 'html',
  render: ({ url, title, description, lang, article }, references) =>
    [
      '<!doctype html>',
      `<html lang="${escapeHtml(lang)}">`,
      '<meta charset="utf-8">',
      `<title>${escapeHtml(title)}</title>`,
      `<meta name="description" content="${escapeHtml(description)}">`,
      `<link rel="canonical" href="${escapeHtml(url)}">`,
      `<main>${withReferences(article.html, references)}</main>`,
      '</html>\n',
    ].join('\n'),
};

/** An article's HTML, with its links and pictures as a file has them. */
function withReferences(html: string, references: References): string {
  return html.replace(/ (href|src)="([^"]*)"/g, (_, name: string, value: string) => {
    const address = decodeHTMLAttribute(value);
    return ` ${name}="${escapeHtml(name === 'href' ? references.link(address) : references.picture(address))}"`;
  });
}
