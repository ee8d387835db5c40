import type { Paragraph } from '../../model/pdf.ts';

/** What programs put in the place of a title: the name of the source file, or its address. */
const FILE_NAME = /\.[a-z][a-z\d]{1,4}$|^\S*[_/\\]\S*$|^about:blank$|^Microsoft \w+ - /i;
/** The names that office programs give to a new document. A number may follow. */
export const DEFAULT_NAMES: string[] = [
  ...['untitled', 'untitled document', 'untitled presentation', 'untitled spreadsheet', 'no title', 'title', 'unknown'],
  ...['document', 'presentation', 'powerpoint presentation', 'slide', 'book', 'sheet', 'layout', 'print'],
  ...['unbenannt', 'ohne titel', 'dokument', 'folie', 'powerpoint-präsentation'],
  ...['sans titre', 'diapositive', 'présentation powerpoint'],
  ...['sin título', 'sem título', 'senza titolo', 'documento', 'diapositiva', 'presentación de powerpoint'],
  ...['без названия', '無題', 'powerpoint プレゼンテーション', '无标题', '未命名', 'powerpoint 演示文稿', '제목 없음'],
];
const MAX_LINE_CHARS = 100;
const SENTENCE_END = /[.,;:。、]$/;

/** The first real title of those in the metadata, or else what stands out on the first page that has text. */
export function titleOf(stated: string[], pages: Paragraph[][]): string {
  const front = pages.find(({ length }) => length > 0) ?? [];
  const [largest] = front
    .filter(({ headingSize }) => headingSize !== undefined)
    .sort((a, b) => Math.round(b.headingSize ?? 0) - Math.round(a.headingSize ?? 0));
  const first = front[0]?.text ?? '';
  const isFirstATitle = first.length <= MAX_LINE_CHARS && /\p{L}/u.test(first) && !SENTENCE_END.test(first);
  const shown = largest?.text ?? (isFirstATitle ? first : '');
  // "Learning Node.js" is no file name if the page says so too.
  return stated.find((title) => title !== '' && (!isStandIn(title) || shown.includes(title))) ?? shown;
}

function isStandIn(title: string): boolean {
  const name = title.toLowerCase().replace(/^\(|[\s\d)-]{1,8}$/g, '');
  return FILE_NAME.test(title) || DEFAULT_NAMES.includes(name) || !/[\p{L}\d]/u.test(title);
}
