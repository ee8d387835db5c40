import type { Point } from './layout.ts';

const MAX_LENGTH = 30;
const HEIGHT_PX = 17;
/** A canvas has room for one label in so many square pixels. */
const AREA_OF_ONE = 20_000;

/** A rectangle as its centre and half-extents, in pixels. */
interface Box extends Point {
  reachX: number;
  reachY: number;
}

/** The labels of one frame. Whichever comes first gets the place. */
export class Labels {
  /** How many may be drawn. */
  readonly room: number;
  readonly #context: CanvasRenderingContext2D;
  readonly #pixel: number;
  readonly #edges: { left: number; right: number };
  readonly #colours: { paper: string; ink: string };
  readonly #taken: Box[] = [];
  #count = 0;

  /** Leaves the context in pixels, since browsers round the size of a font. */
  constructor(
    context: CanvasRenderingContext2D,
    pixel: number,
    { from, to }: { from: Point; to: Point },
    style: CSSStyleDeclaration,
  ) {
    this.room = Math.ceil(((to.x - from.x) * (to.y - from.y)) / pixel ** 2 / AREA_OF_ONE);
    this.#context = context;
    this.#pixel = pixel;
    this.#edges = { left: from.x / pixel, right: to.x / pixel };
    this.#colours = { paper: style.getPropertyValue('--surface'), ink: style.getPropertyValue('--text') };
    context.scale(pixel, pixel);
    Object.assign(context, { font: `500 12px ${style.fontFamily}`, textAlign: 'center', textBaseline: 'middle' });
  }

  /** Keeps later labels off these points. */
  spare(points: Point[], reachPx: number): void {
    for (const { x, y } of points)
      this.#taken.push({ x: x / this.#pixel, y: y / this.#pixel, reachX: reachPx, reachY: reachPx });
  }

  /** Draws the label below a circle, or else above it, or else not at all. */
  add(name: string, at: Point, radius: number): void {
    if (this.#count >= this.room) return;
    const [context, pixel, text] = [this.#context, this.#pixel, shorten(name)];
    const [reachX, reachY] = [context.measureText(text).width / 2 + 4, HEIGHT_PX / 2];
    const x = Math.min(Math.max(at.x / pixel, this.#edges.left + reachX), this.#edges.right - reachX);
    const y = [1, -1]
      .map((side) => at.y / pixel + side * (radius / pixel + reachY + 2))
      .find((middle) => this.#isFree({ x, y: middle, reachX, reachY }));
    if (y === undefined) return;
    this.#taken.push({ x, y, reachX: reachX + 8, reachY: reachY + 8 });
    this.#count += 1;

    context.beginPath();
    context.roundRect(x - reachX, y - reachY, 2 * reachX, HEIGHT_PX, 5);
    Object.assign(context, { globalAlpha: 0.85, fillStyle: this.#colours.paper }).fill();
    Object.assign(context, { globalAlpha: 1, fillStyle: this.#colours.ink }).fillText(text, x, y + 0.5);
  }

  #isFree({ x, y, reachX, reachY }: Box): boolean {
    return this.#taken.every(
      (box) => Math.abs(box.x - x) > box.reachX + reachX || Math.abs(box.y - y) > box.reachY + reachY,
    );
  }
}

/** The end of an address says the most. */
function shorten(name: string): string {
  const letters = Array.from(name);
  return letters.length > MAX_LENGTH ? `…${letters.slice(1 - MAX_LENGTH).join('')}` : name;
}
