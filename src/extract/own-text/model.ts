import { type Box, inherit, type Outline } from '../outline.ts';
import { LineFeatures, namesOf, type PageHead } from './features.ts';

/** A leaf's value, or a question: is this feature at most that value? */
export type Tree = number | [feature: number, threshold: number, yes: Tree, no: Tree];

/** Gradient-boosted trees, which `npm run train` makes. Their sum is the log-odds that a line is the page's own text. */
export interface Model {
  /** The words of class names that the trees ask about. Each is a feature, in front of those of `LineFeatures`. */
  names: string[];
  trees: Tree[];
}

/** The value of a name that no box around the line has. Otherwise it is the nearest such box's share of the page. */
const ABSENT = 2;

/** For each line, the chance that it is the page's own text. */
export function predict({ names, trees }: Model, outline: Outline, head: PageHead): number[] {
  return Array.from(rowsOf(names, outline, head), (row) => {
    let sum = 0;
    for (let node of trees) {
      while (typeof node !== 'number') node = (row[node[0]] ?? 0) <= node[1] ? node[2] : node[3];
      sum += node;
    }
    return 1 / (1 + Math.exp(-sum));
  });
}

/** The features of each line. The one array is filled anew for every line. */
export function* rowsOf(names: string[], outline: Outline, head: PageHead): Generator<Float32Array> {
  const features = new LineFeatures(outline, head);
  const indexes = new Map(names.map((name, index) => [name, index]));
  const named = inherit<Map<number, Box>>(outline, (box, outer = new Map()) => {
    const own = namesOf(box).flatMap((name) => indexes.get(name) ?? []);
    return own.length === 0 ? outer : new Map([...outer, ...own.map((index) => [index, box] as const)]);
  });

  let row: Float32Array | undefined;
  for (const [index, line] of outline.lines.entries()) {
    const structure = features.rowOf(line, index);
    row ??= new Float32Array(names.length + structure.length);
    row.fill(ABSENT, 0, names.length).set(structure, names.length);
    for (const [name, box] of named.get(line.box) ?? []) row[name] = features.shareOf(box);
    yield row;
  }
}
