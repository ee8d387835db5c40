export const STYLE = `
:root { color-scheme: light dark; --page: light-dark(#f6f7f9, #14161a); --card: light-dark(#fff, #1d2026);
  --text: light-dark(#1b1f24, #e6e8eb); --quiet: light-dark(#57606a, #a2aab4); --line: light-dark(#d8dde3, #353a43);
  --link: light-dark(#0b57c2, #84b6ff); --error: light-dark(#b81f2d, #ff8f8f); --warning: light-dark(#855c00, #e9bd55);
  --passed: light-dark(#17702f, #6fd58a) }
* { box-sizing: border-box }
[hidden] { display: none !important }
body { max-width: 68rem; margin: 0 auto; padding: 2rem 1rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
a { color: var(--link); text-underline-offset: 2px }
h1 { margin: .25rem 0; font-size: 1.75rem; line-height: 1.2 }
h2 { margin: 2rem 0 .5rem; font-size: 1.15rem }
h3 { margin: .25rem 0; font-size: 1rem }
p, pre, ul { margin: .35rem 0 }
pre { font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap }
.quiet, figcaption, summary { color: var(--quiet); font-size: .875rem }
.error, .failed, .unreachable { color: var(--error) }
.warning { color: var(--warning) }
.passed { color: var(--passed) }
search { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; margin: 1.25rem 0 }
input, select { padding: .45rem .6rem; border: 1px solid var(--quiet); border-radius: 6px; background: var(--card);
  color: inherit; font: inherit }
input { flex: 1 1 14rem }
article { display: flex; flex-wrap: wrap; gap: .5rem 1.25rem; align-items: start; margin: .75rem 0; padding: 1rem;
  border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
article > div { flex: 1 1 24rem; min-width: 0 }
summary { cursor: pointer }
main > details { margin: .75rem 0 }
details ul { max-height: 16rem; overflow: auto; font-size: .875rem }
figure { flex: 0 1 15rem; margin: 0 }
figure:has([aria-pressed='true']) { flex-basis: 60rem }
figure button { display: block; width: 100%; padding: 0; border: 1px solid var(--line); background: none; cursor: zoom-in }
figure [aria-pressed='true'] { cursor: zoom-out }
img { display: block; width: 100% }
`;

/** A picture that several findings share is in the file once. */
export const SCRIPT = `
const articles = [...document.querySelectorAll('article')];
const value = (id) => document.getElementById(id).value;
const plain = (text) => text.normalize().toLowerCase();
function filter() {
  const words = plain(value('text')).split(/\\s+/);
  for (const article of articles) {
    const { level, rule } = article.dataset;
    const passes = ['', level].includes(value('level')) && ['', rule].includes(value('rule'));
    const text = plain([article.textContent, ...[...article.querySelectorAll('a')].map(({ href }) => href)].join(' '));
    article.hidden = !passes || !words.every((word) => text.includes(word));
  }
  document.querySelector('output').value = articles.filter(({ hidden }) => !hidden).length + ' of ' + articles.length;
}
if (articles.length > 0) {
  document.querySelector('search').addEventListener('input', filter);
  // After Back, the browser fills the fields in again, without an event of theirs.
  addEventListener('pageshow', () => setTimeout(filter));
}
for (const image of document.querySelectorAll('img[data-as]')) image.src = document.getElementById(image.dataset.as).src;
for (const button of document.querySelectorAll('figure button')) {
  button.addEventListener('click', () => button.setAttribute('aria-pressed', button.ariaPressed !== 'true'));
}
`;
