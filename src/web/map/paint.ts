import type { MapPage, PageLinks } from '../../model/crawl-map.ts';
import type { PageStatus } from '../../model/link-graph.ts';
import { Labels } from './labels.ts';
import { type Dot, type Layout, type Point, UNLINKED } from './layout.ts';
import { isInTrouble } from './marks.ts';

/** Pages with problems are painted last, and so lie on top. */
const STATUSES: PageStatus[] = ['waiting', 'skipped', 'indexed', 'gone', 'failed'];
const FADED = 0.16;
const MAX_SPARED = 200;
const MAX_LINKS = 400;

export interface Scene {
  layout: Layout;
  /** The dots that have the first claim to a label come first. */
  byImportance: Dot[];
  /** The pages that stand out. Absent if all do. */
  lit?: ReadonlySet<number>;
  selected?: MapPage;
  links?: PageLinks;
  nameOf: (url: string) => string;
}

/** One frame, in the units of the graph. */
export class Painter {
  readonly #context: CanvasRenderingContext2D;
  readonly #scene: Scene;
  readonly #style: CSSStyleDeclaration;
  /** One pixel of the screen. */
  readonly #pixel: number;
  readonly #view: { from: Point; to: Point };

  constructor(context: CanvasRenderingContext2D, scale: number, scene: Scene) {
    this.#context = context;
    this.#scene = scene;
    this.#style = getComputedStyle(context.canvas);
    this.#pixel = 1 / scale;
    const toGraph = context.getTransform().inverse();
    const { width: x, height: y } = context.canvas;
    this.#view = { from: toGraph.transformPoint({ x: 0, y: 0 }), to: toGraph.transformPoint({ x, y }) };
  }

  paint(): void {
    const { layout, lit, selected, links } = this.#scene;
    const visible = layout.dots.filter((dot) => this.#isInView(dot));
    const chosen = selected && layout.dots[selected.id];
    this.#context.save();
    this.#branches(visible);
    if (lit)
      this.#dots(
        visible.filter(({ page }) => !lit.has(page.id)),
        FADED,
      );
    if (chosen && links) {
      this.#arcs(chosen, links.linksIn, 'link-in');
      this.#arcs(chosen, links.linksOut, 'link-out');
    }
    this.#dots(lit ? visible.filter(({ page }) => lit.has(page.id)) : visible, 1);
    if (chosen) this.#ring(chosen);
    this.#labels(visible, chosen);
    this.#context.restore();
  }

  #branches(visible: Dot[]): void {
    const { layout, lit } = this.#scene;
    const context = this.#context;
    const line = (from: Point, to: Point): void => {
      context.beginPath();
      context.moveTo(from.x, from.y);
      context.lineTo(to.x, to.y);
      context.stroke();
    };
    context.strokeStyle = this.#colour('branch');
    context.lineWidth = this.#pixel;
    context.globalAlpha = lit ? 0.2 : 0.5;
    for (const { id, children } of layout.hubs.values()) {
      const from = layout.dots[id];
      if (from) for (const child of children) line(from, layout.dots[child.id] ?? child);
    }
    // When zoomed out, leaves need no lines: their cluster shows which hub they belong to.
    context.globalAlpha *= 0.6;
    if (visible.length < 1500)
      for (const dot of visible) if (dot.hub.id !== dot.page.id) line(layout.dots[dot.hub.id] ?? dot, dot);

    const unlinked = layout.hubs.get(UNLINKED);
    if (!unlinked) return;
    context.globalAlpha = 1;
    context.setLineDash([4 * this.#pixel, 4 * this.#pixel]);
    context.beginPath();
    context.arc(unlinked.x, unlinked.y, unlinked.radius + 8, 0, 2 * Math.PI);
    context.stroke();
    for (const child of unlinked.children) line(unlinked, child);
    context.setLineDash([]);
  }

  /** Bent to one side, so that a link and its way back do not cover each other. */
  #arcs(page: Dot, ids: number[], direction: 'link-in' | 'link-out'): void {
    const context = this.#context;
    const step = Math.ceil(ids.length / MAX_LINKS);
    const bend = direction === 'link-in' ? -0.12 : 0.12;
    context.strokeStyle = this.#colour(direction);
    context.lineWidth = (ids.length > 30 ? 1 : 1.5) * this.#pixel;
    context.globalAlpha = ids.length > 30 ? 0.4 : 0.85;
    for (const id of ids.filter((_, index) => index % step === 0)) {
      const { x, y } = this.#scene.layout.dots[id] ?? page;
      context.beginPath();
      context.moveTo(page.x, page.y);
      context.quadraticCurveTo((page.x + x) / 2 + (y - page.y) * bend, (page.y + y) / 2 - (x - page.x) * bend, x, y);
      context.stroke();
    }
  }

  /** Each outcome has a shape as well as a colour. */
  #dots(dots: Dot[], alpha: number): void {
    const context = this.#context;
    context.lineWidth = this.#pixel;
    for (const status of STATUSES) {
      context.globalAlpha = status === 'waiting' ? alpha * 0.55 : alpha;
      context.fillStyle = context.strokeStyle = this.#colour(status);
      for (const dot of dots) {
        if (dot.page.outcome !== status) continue;
        const { x, y } = dot;
        const radius = this.#radiusOf(dot);
        // A tiny dot looks the same in any shape, and squares are by far the cheapest.
        if (status === 'gone' || radius < 1.5 * this.#pixel) {
          context.fillRect(x - radius * 0.9, y - radius * 0.9, radius * 1.8, radius * 1.8);
          continue;
        }
        context.beginPath();
        if (status === 'failed') {
          for (const [dx, dy] of [
            [1, 0],
            [0, 1],
            [-1, 0],
            [0, -1],
          ] as const)
            context.lineTo(x + dx * radius * 1.3, y + dy * radius * 1.3);
        } else context.arc(x, y, radius, 0, 2 * Math.PI);
        if (status === 'waiting') context.stroke();
        else context.fill();
      }
    }
  }

  #ring(dot: Dot): void {
    const context = this.#context;
    context.strokeStyle = this.#colour('text');
    context.lineWidth = 2 * this.#pixel;
    context.beginPath();
    context.arc(dot.x, dot.y, this.#radiusOf(dot) * 1.2 + 4 * this.#pixel, 0, 2 * Math.PI);
    context.stroke();
  }

  /** As many as fit without covering each other or a page in trouble. Zooming in brings out more. */
  #labels(visible: Dot[], chosen: Dot | undefined): void {
    const { layout, byImportance, lit, nameOf } = this.#scene;
    const troubled = visible.filter(({ page }) => isInTrouble(page));
    const labels = new Labels(this.#context, this.#pixel, this.#view, this.#style);
    const name = (dot: Dot, margin = 0): void => labels.add(nameOf(dot.page.url), dot, this.#radiusOf(dot) + margin);

    if (chosen && this.#isInView(chosen)) {
      name(chosen, 5 * this.#pixel);
      labels.spare([chosen], 14);
    }
    if (troubled.length <= MAX_SPARED) labels.spare(troubled, 3);
    const unlinked = layout.hubs.get(UNLINKED);
    if (unlinked && this.#isInView(unlinked)) labels.add('Not reached by links', unlinked, unlinked.radius + 8);

    const candidates = byImportance.filter(
      (dot) => dot !== chosen && this.#isInView(dot) && (lit?.has(dot.page.id) ?? true),
    );
    const areLeavesNamed = this.#pixel < 0.5 || candidates.length <= labels.room / 2;
    for (const dot of candidates.slice(0, 3 * labels.room)) if (areLeavesNamed || dot.hub.id === dot.page.id) name(dot);
  }

  /** A dot grows with its inbound links. A page with a problem stays visible at any zoom. */
  #radiusOf({ page, hub }: Dot): number {
    const { id, inlinks } = page;
    const { lit } = this.#scene;
    const size = 3.2 + Math.min(2.8, Math.log2(1 + inlinks) * 0.35) + (hub.id === id ? 1.5 : 0);
    const standsOut = isInTrouble(page) || (lit !== undefined && lit.size < 1000 && lit.has(id));
    return Math.max(Math.min(size, size * 1.8 * this.#pixel), (standsOut ? 2.5 : 0.7) * this.#pixel);
  }

  #isInView({ x, y }: Point): boolean {
    const { from, to } = this.#view;
    return x > from.x && x < to.x && y > from.y && y < to.y;
  }

  #colour(name: string): string {
    return this.#style.getPropertyValue(`--${name}`);
  }
}
