import { forceCollide, forceLink, forceManyBody, forceX, forceY } from 'd3-force';
import type ForceGraph from 'force-graph';
import type { MapPage, PageLinks } from '../../model/crawl-map.ts';
import { byId, element, render } from '../dom.ts';
import type { Crawl } from './crawl.ts';
import { type Dot, HUB_GAP, type Hub, Layout } from './layout.ts';
import { mark } from './marks.ts';
import { Painter, type Scene } from './paint.ts';
import { formatCount, STATUS_NAMES } from './words.ts';

interface Branch {
  source: Hub;
  target: Hub;
}

const TICKS = 120;
/** The budget, in ticks times hubs, for running the simulation before the first frame. */
const HUB_TICKS_AHEAD = 20_000;
const CLOSEST_FIT = 4;
const MARGIN_PX = 28;
const REACH_PX = 14;
const STILL = matchMedia('(prefers-reduced-motion: reduce)');

/** The site as a picture: the shortest-path tree, and the links of the selected page. */
export class GraphView {
  readonly #box = byId('graph');
  readonly #crawl: Crawl;
  readonly #graph: ForceGraph<Hub, Branch>;
  readonly #scene: Scene;
  #edition: string | undefined;
  /** The view keeps the whole site in sight until the visitor moves it. */
  #follows = true;

  constructor(Graph: typeof ForceGraph, crawl: Crawl, onSelect: (page: MapPage | undefined) => void) {
    this.#crawl = crawl;
    this.#scene = { layout: new Layout(), byImportance: [], nameOf: (url) => crawl.nameOf(url) };
    // The library runs the simulation and the camera. It knows only the hubs, so painting and pointing are done here.
    this.#graph = new Graph<Hub, Branch>(this.#box)
      .nodeVisibility(false)
      .linkVisibility(false)
      .enablePointerInteraction(false)
      .enableNodeDrag(false)
      .maxZoom(12)
      .d3Force('center', null)
      .d3Force(
        'link',
        forceLink<Hub, Branch>()
          .distance(branchLength)
          .strength(({ source }) => 0.3 / Math.sqrt(source.children.length)),
      )
      .d3Force(
        'charge',
        forceManyBody<Hub>()
          .strength(({ radius }) => -4 * radius)
          .theta(1.2),
      )
      .d3Force('collide', forceCollide<Hub>(({ radius }) => radius + HUB_GAP * 0.7).iterations(2))
      .d3AlphaDecay(1 - 0.002 ** (1 / TICKS))
      .d3VelocityDecay(0.5)
      .cooldownTime(8000)
      .onEngineTick(() => this.#advance(0.25))
      .onEngineStop(() => this.#advance(1))
      .onRenderFramePost((context, scale) => new Painter(context, scale, this.#scene).paint());

    new ResizeObserver(() => {
      this.#graph.width(this.#box.clientWidth).height(this.#box.clientHeight);
      if (this.#follows) this.#fit(0);
    }).observe(this.#box);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.#repaint());
    this.#listen(onSelect);
  }

  show(matching: MapPage[], selected: MapPage | undefined, links: PageLinks | undefined): void {
    const { pages } = this.#crawl;
    this.#arrange();
    const matches = matching.length < pages.length ? matching.map(({ id }) => id) : undefined;
    const lit = selected ? [selected.id, ...(links?.linksIn ?? []), ...(links?.linksOut ?? [])] : matches;
    const weightOf = ({ page, hub }: Dot): number =>
      page.depth === 0 ? 1e9 : hub.id === page.id ? 1e6 + hub.radius : page.inlinks;
    const byImportance = this.#scene.layout.dots.toSorted((a, b) => weightOf(b) - weightOf(a));
    Object.assign(this.#scene, { byImportance, lit: lit && new Set(lit), selected, links });
    this.#box.setAttribute('aria-label', `A graph of ${formatCount(pages.length, 'page')}. The table lists the same.`);
    this.#repaint();
  }

  /** Brings a page into view, if it is not. */
  reveal({ id }: MapPage): void {
    const dot = this.#scene.layout.dots[id];
    if (!dot || this.#follows) return;
    const { x, y } = this.#graph.graph2ScreenCoords(dot.x, dot.y);
    if (x < 0 || y < 0 || x > this.#box.clientWidth || y > this.#box.clientHeight)
      this.#graph.centerAt(dot.x, dot.y, glideMs());
  }

  #arrange(): void {
    const { edition, pages } = this.#crawl;
    if (edition !== this.#edition) {
      this.#scene.layout = new Layout();
      this.#edition = edition;
      this.#follows = true;
    }
    const { layout } = this.#scene;
    const isFirst = layout.dots.length === 0;
    if (!layout.arrange(pages)) return;
    const nodes = [...layout.hubs.values()];
    const ticksAhead = isFirst || STILL.matches ? Math.min(TICKS, Math.ceil(HUB_TICKS_AHEAD / nodes.length)) : 0;
    // The layout is pushed towards the aspect ratio of the canvas.
    const wideness = this.#box.clientWidth / this.#box.clientHeight || 1;
    this.#graph
      .d3Force('x', forceX<Hub>().strength(0.025 / wideness ** 2))
      .d3Force('y', forceY<Hub>().strength(0.025 * wideness ** 2))
      .warmupTicks(ticksAhead)
      .cooldownTicks(STILL.matches ? 0 : TICKS - ticksAhead)
      .graphData({ nodes, links: nodes.flatMap((source) => source.children.map((target) => ({ source, target }))) });
  }

  #advance(share: number): void {
    this.#scene.layout.glide(share);
    if (this.#follows) this.#fit(0);
    this.#repaint();
  }

  #fit(durationMs: number): void {
    const hubs = [...this.#scene.layout.hubs.values()];
    if (hubs.length === 0 || this.#box.clientWidth === 0) return;
    const spanOf = (axis: 'x' | 'y'): { middle: number; size: number } => {
      const from = hubs.reduce((least, hub) => Math.min(least, hub[axis] - hub.radius), Number.POSITIVE_INFINITY);
      const to = hubs.reduce((most, hub) => Math.max(most, hub[axis] + hub.radius), Number.NEGATIVE_INFINITY);
      return { middle: (from + to) / 2, size: to - from };
    };
    const [x, y] = [spanOf('x'), spanOf('y')];
    const { clientWidth, clientHeight } = this.#box;
    const scale = Math.min(
      CLOSEST_FIT,
      (clientWidth - 2 * MARGIN_PX) / x.size,
      (clientHeight - 2 * MARGIN_PX) / y.size,
    );
    this.#graph.centerAt(x.middle, y.middle, durationMs).zoom(scale, durationMs);
  }

  /** Setting any part of the style is the library's way to ask for a frame. */
  #repaint(): void {
    this.#graph.nodeColor(this.#graph.nodeColor());
  }

  #listen(onSelect: (page: MapPage | undefined) => void): void {
    const pageAt = ({ offsetX, offsetY }: MouseEvent): MapPage | undefined =>
      this.#scene.layout.nearest(this.#graph.screen2GraphCoords(offsetX, offsetY), REACH_PX / this.#graph.zoom())?.page;
    const zoomBy = (factor: number): void => {
      this.#follows = false;
      this.#graph.zoom(this.#graph.zoom() * factor, glideMs());
    };

    // The library swallows the click that ends a drag.
    this.#box.addEventListener('click', (event) => onSelect(pageAt(event)));
    this.#box.addEventListener('pointermove', (event) => {
      if (event.buttons) this.#follows = false;
      this.#point(event, event.buttons ? undefined : pageAt(event));
    });
    this.#box.addEventListener('pointerleave', (event) => this.#point(event, undefined));
    this.#box.addEventListener('wheel', () => (this.#follows = false), { capture: true, passive: true });
    byId('zoom-in').addEventListener('click', () => zoomBy(1.8));
    byId('zoom-out').addEventListener('click', () => zoomBy(1 / 1.8));
    byId('zoom-fit').addEventListener('click', () => {
      this.#follows = true;
      this.#fit(glideMs());
    });
  }

  #point({ offsetX, offsetY }: MouseEvent, page: MapPage | undefined): void {
    const tooltip = byId('tooltip');
    tooltip.hidden = !page;
    this.#box.classList.toggle('pointing', page !== undefined);
    if (!page) return;
    const facts = `${STATUS_NAMES[page.outcome]} · ${formatCount(page.inlinks, 'link')} in`;
    render(
      tooltip,
      element('span', { class: 'address' }, this.#crawl.nameOf(page.url)),
      element('span', { class: 'note' }, mark(page.outcome), facts),
    );
    const left = Math.max(0, Math.min(offsetX + 14, this.#box.clientWidth - tooltip.offsetWidth - 4));
    const top = offsetY > this.#box.clientHeight / 2 ? offsetY - tooltip.offsetHeight - 12 : offsetY + 16;
    tooltip.style.translate = `${left}px ${top}px`;
  }
}

/** Long enough for all the branches of a hub to fit around it, or they would be pulled into each other. */
function branchLength({ source, target }: Branch): number {
  return Math.max(
    source.radius + target.radius + 2 * HUB_GAP,
    Math.sqrt(source.children.length) * (target.radius + HUB_GAP),
  );
}

function glideMs(): number {
  return STILL.matches ? 0 : 250;
}
