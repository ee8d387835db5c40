import type { PhrasingContent, Table, TableCell } from 'mdast';
import { type Element, holds, isElement, rowsOf, textOf } from '../article-tree.ts';
import { type Context, phrasingOf } from './phrasing.ts';

const LINE = /^(?:p|h\d|dt|summary)$/;
/** A page cannot make its file huge with a few large spans. */
const WIDEST_SPAN = 50;

/** Whether a table only puts things side by side, which then read better one after the other. */
export function isLayout(table: Element): boolean {
  if (holds(table, /^(?:table|h[12])$/)) return true;
  return !holds(table, /^th$/) && (rowsOf(table).length < 2 || holds(table, /^(?:ul|ol|dl|pre|h\d)$/));
}

/** A cell that spans others stands in the first of them. Without a row of headers, the table gets an empty one. */
export function tableOf(table: Element, context: Context): Table {
  const rows = rowsOf(table).map((row) => row.children.filter(isElement));
  /** For each column, the first row that no cell from above reaches. */
  const freeFrom: number[] = [];
  const grid = rows.map((cells, row) => {
    const placed: TableCell[] = [];
    for (const cell of cells) {
      while ((freeFrom[placed.length] ?? 0) > row) placed.push(cellOf([]));
      const columns = Math.min(WIDEST_SPAN, Number(cell.attribs.colspan) || 1);
      for (let column = 0; column < columns; column += 1) {
        freeFrom[placed.length] = row + (Number(cell.attribs.rowspan) || 1);
        placed.push(cellOf(column === 0 ? linesOf(cell, { ...context, inCell: true }) : []));
      }
    }
    return placed;
  });
  const [first = []] = rows;
  const hasHeader = holds(table, /^thead$/) || first.every((cell) => cell.name === 'th' || textOf(cell) === '');
  return {
    type: 'table',
    children: (hasHeader ? grid : [[], ...grid]).map((children) => ({ type: 'tableRow', children })),
  };
}

/** A cell holds no blocks, so each becomes a line. */
function linesOf(element: Element, context: Context): PhrasingContent[][] {
  if (LINE.test(element.name))
    return [[...context.anchors.markFor(element.attribs.id), ...phrasingOf(element.children, context)]];
  if (element.name === 'a') return [context.anchors.markFor(element.attribs.id)];
  if (element.name === 'pre')
    return textOf(element)
      .split('\n')
      .filter((line) => line.trim() !== '')
      .map((value) => [{ type: 'inlineCode', value }]);
  const lines = element.children.filter(isElement).flatMap((child) => linesOf(child, context));
  if (element.name === 'li') lines[0]?.unshift({ type: 'text', value: '• ' });
  return lines;
}

function cellOf(lines: PhrasingContent[][]): TableCell {
  const children = lines
    .filter((line) => line.length > 0)
    .flatMap((line, index): PhrasingContent[] => (index === 0 ? line : [{ type: 'html', value: '<br>' }, ...line]));
  return { type: 'tableCell', children: children.map(withinCell) };
}

/** Renderers disagree on whether `\\|` in code ends the cell, after which the rest would no longer be code. */
function withinCell(node: PhrasingContent): PhrasingContent {
  if (node.type === 'inlineCode' && node.value.includes('\\|')) return { type: 'text', value: node.value };
  return 'children' in node ? { ...node, children: node.children.map(withinCell) } : node;
}
