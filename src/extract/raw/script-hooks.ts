import { labelStem } from '../../model/controls.ts';
import type { SnapshotElement } from '../../model/snapshot.ts';
import { textOf } from '../tree.ts';

/** Only a browser can say what these show. */
const BROWSER_TAGS = new Set(['iframe', 'frame', 'slot']);
const MOUNT_TAGS = new Set(['div', 'section', 'main', 'article', 'aside', 'ul', 'ol', 'tbody']);
const PLACEHOLDER_CHARS = 20;
/** Event handlers, and the attributes of Alpine, Vue, htmx and Angular. */
const IS_CODE = /^(on|x-|v-|hx-|ng-|[@:])/;
/** A hook that calibration never clears: a page with it always gets a full load. */
export const BROWSER_ONLY = 'needs a browser';

// Scripts are not parsed, so the code between two strings is taken for one too. Unbalanced brackets give most away.
const SELECTOR = /["'`]([\w.#[*:][\w\s.#>+~*,:()[\]=^$|-]{1,300}?(?:\[[\w-]+\W?=)?)(?=["'`])/g;
/** A call with one word, of a function that finds elements or whose name has been minified. */
const LOOK_UP = /(?:Id|Name|[sS]elector(?:All)?|find|closest|query|\$|(?<![\w.])\w{1,2})\(\s*["'`]([\w-]+)["'`]\s*\)/g;

/** A word that a pattern or a search may look for in the address. */
const PATH_PART = /\\\/([\w-]+)|(?:includes|endsWith|indexOf|match)\(\s*["'`/]([\w.-]+)|\/([\w-]+)\$?\/i?\.test\(/g;

const INJECTED_STYLE = /[.#]([\w-]+)[\w\s.#>,:-]{0,100}\{[^{}]{0,300}(?:display|visibility|opacity)\s*:/g;

/** What scripts mention, and so may look for in a page. */
export interface Mentions {
  /** In a selector, in a look-up by name or as a property of `window`. */
  sought: Set<string>;
  /** In a string that could be a selector, where it may be a tag. */
  tags: Set<string>;
  /** As a string of its own. */
  quoted: Set<string>;
  /** Every word of the scripts. */
  words: Set<string>;
}

export function mentionsIn(scripts: string[]): Mentions {
  const code = scripts.join('\n');
  const all = (pattern: RegExp, text = code): string[] => Array.from(text.matchAll(pattern), (match) => match[1] ?? '');
  const selectors = all(SELECTOR).filter((text) => !/^[^(]*\)|\([^)]*$/.test(text));
  const sought = [
    ...all(/[.#[]([\w-]+)/g, selectors.join(' ')),
    ...all(LOOK_UP),
    ...all(INJECTED_STYLE),
    ...all(/\bwindow\.(\w+)/g),
  ];
  const tags = new Set(all(/(?:^|[\s>+~,(])([a-z][a-z\d]*)(?![\w-])/g, selectors.join(' ')));
  return { sought: new Set(sought), tags, quoted: quotedIn(scripts), words: new Set(code.match(/[\w-]+/g)) };
}

export function quotedIn(scripts: string[]): Set<string> {
  const strings = scripts.flatMap((script) => script.match(/(?<=["'`])[\w/%.:~-]{1,200}(?=["'`])/g) ?? []);
  const parts = scripts.flatMap((script) => Array.from(script.matchAll(PATH_PART), ([, a, b, c]) => `/${a ?? b ?? c}`));
  return new Set([...strings, ...parts]);
}

/** Whether a script names the page's own address, as one does that treats the page specially. */
export function isNamed(url: string, names: ReadonlySet<string>): boolean {
  const { pathname, hash } = new URL(url);
  const path = hash === '' ? pathname : hash.replace(/^#!?|\?.*/gs, '');
  const last = path.replace(/\/$/, '').replace(/.*\//s, '');
  return (
    last !== '' && [path, path.replace(/\/$/, ''), `/${last}`, `/${last}/`].some((spelling) => names.has(spelling))
  );
}

/** The folders of a page that a script names, as one does that treats a section specially. */
export function namedFolders(url: string, names: ReadonlySet<string>): string[] {
  const folders = new URL(url).pathname.split('/').slice(1, -1);
  return folders
    .flatMap((folder, index) => [`/${folder}`, `/${folders.slice(0, index + 1).join('/')}`])
    .filter((path) => names.has(path) || names.has(`${path}/`));
}

/** Adds what a script could take hold of in this element. A page whose hooks are all known holds no surprise. */
export function addHooks(element: SnapshotElement, mentions: Mentions, hooks: Set<string>): void {
  const { tag, attrs, children } = element;
  const { sought, tags, quoted, words } = mentions;
  if (BROWSER_TAGS.has(tag)) hooks.add(BROWSER_ONLY);
  if (tag.includes('-') || sought.has(tag) || tags.has(tag)) hooks.add(`<${tag}>`);
  // What a control shows may not be in the page until it is pressed.
  if (isControl(element))
    hooks.add(`<${tag} ${attrs.class ?? ''}> ${labelStem(attrs['aria-label'] ?? textOf(element))}`);
  // An empty box is where a widget goes, so there a vaguer mention counts.
  const isMount =
    children.length < 2 &&
    MOUNT_TAGS.has(tag) &&
    children.every((child) => typeof child === 'string' && child.length < PLACEHOLDER_CHARS);
  const label = isMount ? 'mount ' : '';

  for (const name in attrs) {
    const value = attrs[name] ?? '';
    if (name === 'class') {
      for (const word of value.includes(' ') ? value.split(/\s+/) : [value])
        if (sought.has(word) || (isMount && quoted.has(word))) hooks.add(`${label}.${word}`);
    } else if (name === 'id') {
      // An id is also a global variable.
      if (sought.has(value) || (isMount && words.has(value))) hooks.add(`${label}#${value}`);
    } else if (IS_CODE.test(name)) {
      hooks.add(`[${name}=${value}]`);
    } else if (name === 'role' || name === 'is' || name === 'aria-expanded' || (tag === 'meta' && name === 'name')) {
      hooks.add(`[${name}=${value}]`);
    } else if (name.startsWith('data-')) {
      hooks.add(value === '' || quoted.has(value) ? `${label}[${name}=${value}]` : `${label}[${name}]`);
    } else if (sought.has(name)) {
      hooks.add(`[${name}]`);
    }
  }
}

function isControl({ tag, attrs: { role, href } }: SnapshotElement): boolean {
  if (tag === 'a') return href?.startsWith('javascript:') === true || role === 'button';
  return tag === 'button' || tag === 'select' || role === 'button';
}
