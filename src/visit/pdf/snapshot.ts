import type { Paragraph, PdfText } from '../../model/pdf.ts';
import { Mark, type Snapshot, type SnapshotElement, type SnapshotNode } from '../../model/snapshot.ts';

/** The text of a PDF file as a page. Each of its pages opens with a heading, and every heading leads to its page. */
export function snapshotOf({ title, description, lang, pages }: PdfText, url: string, fileName: string): Snapshot {
  const metadata = [
    element('title', {}, [title || fileName]),
    element('meta', { name: 'description', content: description }, []),
  ];
  const head = { ...element('head', {}, metadata), marks: Mark.hidden };
  const main = element('main', {}, pages.flatMap(sectionOf));
  return { url, root: element('html', { lang }, [head, element('body', {}, [main])]) };
}

function sectionOf(paragraphs: Paragraph[], index: number): SnapshotElement[] {
  if (!paragraphs[0]) return [];
  const heading = (text: string): SnapshotElement => element('h2', { id: `page=${index + 1}` }, [text]);
  const blocks = paragraphs.map(({ text, headingSize }) => (headingSize ? heading(text) : element('p', {}, [text])));
  return [element('section', {}, paragraphs[0].headingSize ? blocks : [heading(`Page ${index + 1}`), ...blocks])];
}

function element(tag: string, attrs: Record<string, string>, children: SnapshotNode[]): SnapshotElement {
  return { tag, attrs, children, marks: Mark.box | Mark.block };
}
