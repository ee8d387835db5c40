const SANS = '"Helvetica Neue", "Segoe UI", "Liberation Sans", Arial, sans-serif';
const SERIF = 'Charter, Georgia, "Liberation Serif", serif';
const MONO = 'Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace';

/** Nothing may be wider than the page: Chromium would shrink every page that it prints with it, and cut off the rest. */
export const STYLE = `
@page { size: A4; margin: 24mm 22mm; }
html { font: 10.5pt/1.45 ${SERIF}; color: #1c2128; overflow-wrap: anywhere; print-color-adjust: exact; }
body { margin: 0 1px; }
a { color: #1a549c; text-decoration: none; }
a:not([href]) { color: inherit; }
p, ul, ol, dl, figure, details { margin: 0.6em 0; orphans: 2; widows: 2; }
ul, ol { padding-inline-start: min(2em, 8%); }
li > p, li > ul, li > ol { margin: 0.15em 0; }
h1, h2, h3, h4, h5, h6 { font-family: ${SANS}; line-height: 1.25; margin: 1.4em 0 0.45em; break-inside: avoid; }
h1, h2, h3, h4, h5, h6, dt, summary, caption { break-after: avoid; }
h1 { font-size: 17pt; }
h2 { font-size: 14pt; }
h3 { font-size: 11.5pt; }
h4, h5, h6 { font-size: 10pt; }
dt, summary { font-weight: bold; margin-top: 0.7em; }
dt em { font-weight: normal; }
dd { margin: 0; margin-inline-start: min(1.8em, 6%); }
dd > :first-child { margin-top: 0.2em; }
blockquote { margin: 0.8em 0; padding-inline-start: min(1em, 4%); border-inline-start: 2pt solid #d0d7de; color: #48515c; }
hr { border: 0; border-top: 0.5pt solid #d0d7de; margin: 1.2em 0; }
code, kbd, samp, pre { font-family: ${MONO}; font-size: 0.84em; }
code { unicode-bidi: plaintext; }
pre {
  font-size: 0.78em; line-height: 1.4; margin: 0.9em 0; padding: 0.8em 1em; background: #f4f6f8; border-radius: 3pt;
  white-space: pre-wrap; tab-size: 4; direction: ltr; text-align: left; orphans: 3; widows: 3;
  box-decoration-break: clone;
}
pre code { font-size: inherit; unicode-bidi: normal; }
table { border-collapse: collapse; margin: 1em 0; max-width: 100%; font-family: ${SANS}; line-height: 1.35; }
th, td { padding: 0.35em 0.45em; border: 0.5pt solid #d0d7de; text-align: start; vertical-align: top; }
th { background: #f4f6f8; }
thead { break-inside: avoid; }
th > p, td > p, td > ul { margin: 0.1em 0; }
td code, td pre { font-size: 0.92em; }
td pre { margin: 0.2em 0; padding: 0.3em; }
img { max-width: 100%; max-height: 220mm; height: auto; object-fit: contain; vertical-align: middle; }
figure { text-align: center; }
figure:has(pre), figure table { text-align: start; }
figcaption:has(+ pre), p:has(> strong:only-child) { break-after: avoid; }
figcaption:has(+ pre) { margin-bottom: -0.4em; }
figcaption, caption, .missing { font-style: italic; color: #59636e; }
.missing::before { content: "["; }
.missing::after { content: "]"; }

article, .contents { break-before: page; }
article > header { margin-bottom: 1.4em; padding-bottom: 0.9em; border-bottom: 1pt solid #1a549c; font-family: ${SANS}; }
article > header h1, .contents h1 { font-size: 22pt; margin: 0 0 0.3em; }
.address { font-size: 8pt; color: #59636e; }
.description { font: italic 11pt/1.4 ${SERIF}; color: #48515c; }
.outline { columns: 2; column-gap: 2em; margin: 1em 0 0; padding: 0; list-style: none; font-size: 8.5pt; }
.outline li { padding: 0.12em 0; break-inside: avoid; }

.cover { padding-top: 70mm; font-family: ${SANS}; }
.cover h1 { font-size: 34pt; margin: 0 0 8mm; padding-bottom: 8mm; border-bottom: 3pt solid #1a549c; }
.cover p { margin: 0.3em 0; font-size: 12pt; color: #59636e; }
.contents h1 { margin-bottom: 0.9em; }
.contents a { display: flex; align-items: last baseline; gap: 0.5em; color: inherit; break-inside: avoid; }
.contents i { flex: 1 0 1em; border-bottom: 0.75pt dotted #9aa4af; }
.contents .number { white-space: nowrap; }
.contents .depth-0 { margin-top: 0.55em; font-family: ${SANS}; font-size: 10pt; }
.contents .part { font-weight: bold; break-after: avoid; }
.contents .depth-1 { padding-left: 1.2em; }
.contents .depth-2 { padding-left: 2.6em; font-size: 10pt; }
.contents .depth-3 { padding-left: 4em; font-size: 10pt; }
`;

const MAX_HEAD = 80;

/** Prints the title at the top of every page with that name. */
export function runningHead(pageName: string, title: string): string {
  const letters = Array.from(title.toWellFormed());
  const shown = letters.length > MAX_HEAD ? [...letters.slice(0, MAX_HEAD), '…'] : letters;
  // Every letter is escaped, so that no title can end the string or the style sheet.
  const text = shown.map((letter) => `\\${letter.codePointAt(0)?.toString(16)} `).join('');
  return `@page ${pageName} { @top-right { content: "${text}"; font: 7.5pt ${SANS}; color: #7d8792; overflow-wrap: anywhere; } }`;
}
