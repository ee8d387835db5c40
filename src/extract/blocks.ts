import type { Block, PageContent } from '../model/page-content.ts';
import { Mark, type Snapshot, type SnapshotElement } from '../model/snapshot.ts';
import { ArticleWriter, type Heading } from './article/article-writer.ts';
import { isCodeDecoration } from './article/code.ts';
import { keepBlocks } from './article/markup.ts';
import { isBoilerplate, isNavigation } from './boilerplate.ts';
import { headingOf } from './headings.ts';
import { type Outline, OutlineBuilder, type Part } from './outline.ts';
import { controlledIds, isFoldedPanel } from './panels.ts';
import { isPressed, partOf } from './parts.ts';
import { tabsOf } from './tab-labels.ts';
import { find, isFrame, isMain, isUnseen, textOf, tidy } from './tree.ts';

const MEDIA = new Set(['img', 'video', 'canvas', 'iframe', 'embed', 'object', 'input']);
/** Words end at these, though layout calls them inline. */
const REPLACED = new Set([...MEDIA, 'svg', 'text', 'br']);

/** The user's own choice of elements, by `--content` and `--remove`. */
export interface Choice {
  content?: ReadonlySet<SnapshotElement>;
  removed?: ReadonlySet<SnapshotElement>;
}

interface Context {
  /** In `main`, or in what the user chose. */
  inMain: boolean;
  inArticle: boolean;
  part: Part;
  inFrame: boolean;
  inHeading: boolean;
  /** In a panel that was hidden as a whole, so its invisible text counts. */
  unfolded: boolean;
}

const OUTSIDE: Context = {
  inMain: false,
  inArticle: false,
  part: 'text',
  inFrame: false,
  inHeading: false,
  unfolded: false,
};

type Text = Pick<PageContent, 'blocks' | 'article' | 'asksForPassword' | 'showsOtherThanText'> & { outline: Outline };

/** What a reader can read, in reading order, as blocks and as an article. Lines and words end where layout ends them. */
export function readBlocks(snapshot: Snapshot, choice: Choice): Text {
  return new BlockWriter(snapshot, choice).write();
}

class BlockWriter {
  readonly #text: Omit<Text, 'article' | 'outline'> = { blocks: [], asksForPassword: false, showsOtherThanText: false };
  readonly #ancestors: SnapshotElement[] = [];
  readonly #snapshot: Snapshot;
  readonly #choice: Choice;
  readonly #article: ArticleWriter;
  readonly #outline: OutlineBuilder;
  #line = '';
  #lastText = '';
  #isLineInMain = false;
  #hasUnlinkedText = false;
  #hasMain = false;
  #controlled: Set<string> | undefined;
  #pageLength: number | undefined;
  /** A tab's label is read where its panel starts, and not in its bar. Most pages have none. */
  #tabs: { labels: Set<SnapshotElement>; byPanel: Map<SnapshotElement, SnapshotElement> } | undefined;

  constructor(snapshot: Snapshot, choice: Choice) {
    this.#snapshot = snapshot;
    this.#choice = choice;
    this.#article = new ArticleWriter(snapshot, this.#ancestors);
    this.#outline = new OutlineBuilder(snapshot.root);
  }

  write(): Text {
    this.#element(this.#snapshot.root, OUTSIDE);
    this.#endLine();
    const { blocks } = this.#text;
    // Beside a marked content, bare links are a menu or a "skip to content".
    const kept = blocks.map(({ outside, level }) =>
      this.#choice.content ? !outside : !this.#hasMain || outside !== 'links' || level !== undefined,
    );
    const html = keepBlocks(this.#article.draft(this.#hasMain), kept, false);
    return {
      ...this.#text,
      blocks: blocks.filter((_, index) => kept[index]),
      article: { html },
      outline: this.#outline.outline,
    };
  }

  #element(element: SnapshotElement, outer: Context): void {
    const { tag, attrs, marks } = element;
    const context = this.#enter(element, outer);
    if (!context) {
      // Themes hide the box of a task, and draw their own.
      if (tag === 'input' && this.#isChosen(outer)) this.#article.tickBox(element);
      if (marks & Mark.box && !(marks & Mark.hidden)) {
        this.#line += ' ';
        this.#article.space();
      }
      return;
    }
    if (MEDIA.has(tag)) this.#text.showsOtherThanText ||= context.inMain || !this.#hasMain;
    if (tag === 'input' && attrs.type?.toLowerCase() === 'password') this.#text.asksForPassword = true;

    const heading = outer.inHeading ? undefined : this.#headingOf(element, context);
    const endsLine =
      !outer.inHeading && (heading !== undefined || (marks & Mark.block) !== 0 || context.inMain !== outer.inMain);
    const isPictureText = tag === 'img' && element.children.length > 0;
    const gap = marks & Mark.box || (REPLACED.has(tag) && !isPictureText) ? ' ' : '';
    if (endsLine) {
      this.#endLine();
      this.#outline.open(element);
    }
    this.#outline.pass(element, this.#ancestors.at(-1));
    this.#line += tag === 'sup' && this.#line !== '' && isExponent(element, this.#lastText) ? '^' : gap;

    const inner = heading ? { ...context, inHeading: true } : context;
    const opened = this.#isChosen(context) ? this.#article.open(element, context, heading) : 'nothing';
    if (marks & Mark.box && !inner.inHeading) this.#recordTabs(element);
    const label = this.#tabs?.byPanel.get(element);
    if (label) this.#label(label, context);
    this.#children(element, inner);
    this.#article.close(element, context, opened);

    this.#line += gap;
    const block = endsLine ? this.#endLine() : undefined;
    if (endsLine) this.#outline.close();
    if (block && heading) Object.assign(block, heading);
  }

  #children(element: SnapshotElement, context: Context): void {
    const isReadable = context.unfolded || !(element.marks & Mark.invisible);
    this.#ancestors.push(element);
    for (const child of element.children) {
      if (typeof child !== 'string') this.#element(child, context);
      else if (isReadable) this.#write(child, context);
    }
    this.#ancestors.pop();
  }

  #recordTabs(element: SnapshotElement): void {
    const tabs = tabsOf(element, this.#ancestors);
    if (!tabs) return;
    this.#tabs ??= { labels: new Set(), byPanel: new Map() };
    for (const { label, panel } of tabs) {
      if (isUnseen(label) || this.#choice.removed?.has(label)) continue;
      this.#tabs.labels.add(label);
      this.#tabs.byPanel.set(panel, label);
    }
  }

  #label(label: SnapshotElement, context: Context): void {
    this.#endLine();
    const opened = this.#isChosen(context) ? this.#article.openTitle() : 'nothing';
    this.#children(label, { ...context, inHeading: true });
    this.#article.close(label, context, opened);
    this.#endLine();
  }

  #headingOf(element: SnapshotElement, { inFrame }: Context): Heading | undefined {
    const heading = headingOf(element, this.#ancestors, this.#snapshot.url);
    return heading && inFrame ? { ...heading, anchor: '' } : heading;
  }

  #isChosen({ inMain }: Context): boolean {
    return inMain || !this.#choice.content;
  }

  /** The context inside an element, or nothing if the element is left out. */
  #enter(element: SnapshotElement, outer: Context): Context | undefined {
    const { tag, attrs, marks } = element;
    const { content, removed } = this.#choice;
    if (tag === 'title' || tag === 'rt' || attrs['data-render-crawl-ignore'] !== undefined || removed?.has(element))
      return undefined;
    const parent = this.#ancestors.at(-1);
    if (this.#tabs?.labels.has(element) || isCodeDecoration(element, parent)) return undefined;

    let context = outer;
    if (isUnseen(element) && parent && !(outer.unfolded && !(marks & Mark.hidden))) {
      this.#controlled ??= controlledIds(this.#snapshot.root);
      if (isFoldedPanel(element, parent, this.#controlled)) context = { ...context, unfolded: true };
      else if (marks & Mark.hidden) return undefined;
    }

    if (content ? content.has(element) : isMain(element) && !outer.inFrame) {
      this.#hasMain = true;
      return { ...context, inMain: true };
    }
    // What the user chose may well stand inside what we would take for boilerplate.
    if (!content || outer.inMain) {
      if (isNavigation(element)) {
        this.#text.showsOtherThanText ||= outer.inMain;
        return undefined;
      }
      const inContent = outer.inMain || outer.inArticle;
      if (
        isBoilerplate(element, {
          inContent,
          pageLength: () => (this.#pageLength ??= textOf(this.#snapshot.root).length),
        })
      )
        return undefined;
    }
    const part = partOf(element, context.part, this.#snapshot.url);
    if (part !== context.part) context = { ...context, part };
    if (tag === 'article' || tag === 'section') return { ...context, inArticle: true };
    return isFrame(element) ? { ...context, inFrame: true } : context;
  }

  #write(text: string, context: Context): void {
    this.#line += text;
    this.#lastText = text;
    // The article has the picture itself, with its `alt`.
    if (this.#isChosen(context) && this.#ancestors.at(-1)?.tag !== 'img') this.#article.text(text);
    this.#isLineInMain = context.inMain;
    this.#outline.text(text, context.part);
    if (!context.inMain && !isPressed(context.part)) this.#hasUnlinkedText ||= /[\p{L}\p{N}]/u.test(text);
  }

  #endLine(): Block | undefined {
    const text = this.#line.trim() === '' ? '' : tidy(this.#line);
    const outside = this.#hasUnlinkedText ? 'text' : 'links';
    this.#line = '';
    this.#hasUnlinkedText = false;
    if (text === '') return undefined;
    const block: Block = this.#isLineInMain ? { text } : { text, outside };
    this.#text.blocks.push(block);
    this.#outline.endLine(block);
    this.#article.endBlock();
    return block;
  }
}

/** Without a sign, 2 to the 48th would read as 248. A footnote's number is a link. */
function isExponent(raised: SnapshotElement, before: string): boolean {
  return /\d/.test(before.slice(-1)) && /^[-−]?\d/.test(textOf(raised)) && !find(raised, ({ tag }) => tag === 'a');
}
