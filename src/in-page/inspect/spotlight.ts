import type { Spotlight } from '../../model/inspection.ts';
import { withoutFragment } from '../../model/url-parts.ts';

const MARGIN_PX = 4;
const FRAME_STYLE = 'all: initial; position: fixed; z-index: 2147483647; outline: 4px solid #e5174a';

let frame: HTMLElement | undefined;

/** Scrolls to what a finding is about and draws a frame around it, or else goes to the top. Returns where the view starts. */
export function spotlight(target: Spotlight): { x: number; y: number } {
  frame?.remove();
  const element = candidatesFor(target).find((candidate) => candidate.checkVisibility());
  if (!element) scrollTo({ top: 0, left: 0, behavior: 'instant' });
  else {
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    const { left, top, width, height } = element.getBoundingClientRect();
    const box = {
      left: left - MARGIN_PX,
      top: top - MARGIN_PX,
      width: width + 2 * MARGIN_PX,
      height: height + 2 * MARGIN_PX,
    };
    frame = document.createElement('div');
    frame.style.cssText = [FRAME_STYLE, ...Object.entries(box).map(([side, px]) => `${side}: ${px}px`)].join(';');
    document.documentElement.append(frame);
  }
  return { x: scrollX, y: scrollY };
}

function candidatesFor({ url, selector, text }: Spotlight): Element[] {
  if (selector !== undefined) return [...document.querySelectorAll(selector)];
  const all = [...(document.body?.querySelectorAll('*') ?? [])];
  if (url !== undefined) return all.filter((element) => addressesOf(element).includes(url));
  if (text === undefined) return [];
  const shows = (element: Element): boolean => element.textContent.replace(/\s+/g, ' ').includes(text);
  return all.filter((element) => shows(element) && ![...element.children].some(shows));
}

function addressesOf(element: Element): string[] {
  const { href, src, currentSrc } = element as Partial<HTMLAnchorElement & HTMLImageElement>;
  return [href, src, currentSrc].flatMap((address) =>
    typeof address === 'string' ? [address, withoutFragment(address)] : [],
  );
}
