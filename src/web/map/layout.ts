import type { MapPage } from '../../model/crawl-map.ts';

/*
 * A force layout of 10,000 nodes takes too long a frame. But most pages are leaves of the tree, so only their parents,
 * the hubs, are simulated. Each hub's leaves sit around it as the seeds of a sunflower do.
 */

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** The nth leaf of a hub is this many units, times the root of n, from it. */
const LEAF_SPACING = 9;
/** So many places next to a hub stay empty. */
const HUB_ROOM = 4;
export const HUB_GAP = 20;

export interface Point {
  x: number;
  y: number;
}

export interface Hub extends Point {
  /** The id of the hub's page, or `UNLINKED`. */
  id: number;
  radius: number;
  children: Hub[];
}

/** The hub of the pages that no seed leads to. */
export const UNLINKED = -1;

/** Where a page is drawn now. It glides to its place, at `offset` from its hub. */
export interface Dot extends Point {
  page: MapPage;
  hub: Hub;
  offset: Point;
}

export class Layout {
  /** By the ids of their pages. */
  dots: Dot[] = [];
  hubs: Map<number, Hub> = new Map();

  /** What has been placed before stays where it is. Says whether the tree has changed. */
  arrange(pages: MapPage[]): boolean {
    const parentOf = ({ parent, depth }: MapPage): number | undefined =>
      parent ?? (depth === undefined ? UNLINKED : undefined);
    const isSameTree =
      pages.length === this.dots.length &&
      this.dots.every(({ page }) => parentOf(page) === parentOf(pages[page.id] ?? page));
    if (isSameTree) {
      for (const dot of this.dots) dot.page = pages[dot.page.id] ?? dot.page;
      return false;
    }

    const isFirst = this.dots.length === 0;
    const hubs = new Map<number, Hub>();
    const hubOf = (id: number): Hub => {
      const { x, y } = this.dots[id] ?? this.dots[pages[id]?.parent ?? UNLINKED] ?? { x: 0, y: 0 };
      // Two hubs in the very same spot would not know which way to part.
      const hub =
        hubs.get(id) ??
        Object.assign(this.hubs.get(id) ?? { x: x + Math.cos(id), y: y + Math.sin(id) }, {
          id,
          radius: LEAF_SPACING,
          children: [],
        });
      hubs.set(id, hub);
      return hub;
    };
    for (const page of pages) hubOf(parentOf(page) ?? page.id);

    const leafCounts = new Map<Hub, number>();
    const dots = pages.map((page): Dot => {
      const [own, parent] = [hubs.get(page.id), hubOf(parentOf(page) ?? page.id)];
      if (own && own !== parent) parent.children.push(own);
      const { x, y } = this.dots[page.id] ?? parent;
      if (own) return { x, y, page, hub: own, offset: { x: 0, y: 0 } };
      const place = leafCounts.get(parent) ?? 0;
      leafCounts.set(parent, place + 1);
      parent.radius = LEAF_SPACING * Math.sqrt(place + HUB_ROOM);
      return { x, y, page, hub: parent, offset: polar(parent.radius, (place + parent.id) * GOLDEN_ANGLE) };
    });
    if (isFirst) fanOut([...hubs.values()]);
    if (!this.hubs.has(UNLINKED)) setAside(hubs);
    Object.assign(this, { dots, hubs });
    return true;
  }

  /** Moves each dot this share of the way to its place. */
  glide(share: number): void {
    for (const dot of this.dots) {
      dot.x += (dot.hub.x + dot.offset.x - dot.x) * share;
      dot.y += (dot.hub.y + dot.offset.y - dot.y) * share;
    }
  }

  nearest({ x, y }: Point, within: number): Dot | undefined {
    let [best, bestSquare]: [Dot | undefined, number] = [undefined, within ** 2];
    for (const dot of this.dots) {
      const square = (dot.x - x) ** 2 + (dot.y - y) ** 2;
      if (square < bestSquare) [best, bestSquare] = [dot, square];
    }
    return best;
  }
}

/** Gives each branch a wedge of a disc, by its area, so that the simulation starts with nothing to untangle. */
function fanOut(hubs: Hub[]): void {
  const children = new Set(hubs.flatMap((hub) => hub.children));
  const roots = hubs.filter((hub) => !children.has(hub));
  const outwards = [...roots];
  for (const hub of outwards) outwards.push(...hub.children);

  const areaOf = (hub: Hub): number => (hub.radius + HUB_GAP) ** 2;
  const weights = new Map<Hub, number>();
  const weightOf = (branches: Hub[]): number => branches.reduce((sum, hub) => sum + (weights.get(hub) ?? 0), 0);
  for (const hub of outwards.toReversed()) weights.set(hub, areaOf(hub) + weightOf(hub.children));

  const wedges = new Map<Hub, { from: number; width: number }>();
  const share = (branches: Hub[], from: number, width: number): void => {
    const whole = weightOf(branches);
    for (const hub of branches) {
      const own = (width * weightOf([hub])) / whole;
      wedges.set(hub, { from, width: own });
      from += own;
    }
  };
  share(roots, 0, 2 * Math.PI);
  let covered = 0;
  for (const hub of outwards) {
    const { from, width } = wedges.get(hub) ?? { from: 0, width: 0 };
    share(hub.children, from, width);
    Object.assign(hub, polar(1.3 * Math.sqrt(covered), from + width / 2));
    covered += areaOf(hub);
  }
}

/** Starts the pages that no seed leads to at the edge, where they do not get between the branches. */
function setAside(hubs: Map<number, Hub>): void {
  const unlinked = hubs.get(UNLINKED);
  if (!unlinked) return;
  const edge = [...hubs.values()].reduce((most, { x, radius }) => Math.max(most, x + radius), 0);
  Object.assign(unlinked, { x: edge + unlinked.radius + 3 * HUB_GAP, y: 0 });
}

function polar(radius: number, angle: number): Point {
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
}
