import { escapeHtml } from '../../extract/article/markup.ts';
import { formatCount } from '../../model/count.ts';
import type { Chapter } from './chapter.ts';
import { linkTo, type Place } from './places.ts';

export interface Cover {
  title: string;
  /** Where the pages are from. */
  sites: string[];
  date: Date;
}

const SITES_SHOWN = 12;
const DEEPEST = 3;

/** The cover and the table of contents. */
export function setFrontMatter(cover: Cover, chapters: Chapter[], pageOf: (place: Place) => number): string {
  const sites = cover.sites.length > SITES_SHOWN ? [...cover.sites.slice(0, SITES_SHOWN), '…'] : cover.sites;
  const facts = [
    ...sites,
    formatCount(chapters.length, 'chapter'),
    cover.date.toLocaleDateString('en-GB', { dateStyle: 'long' }),
  ];
  const lines = chapters.map(({ text, place, depth }, index) => {
    const isPart = depth === 0 && (chapters[index + 1]?.depth ?? 0) > 0;
    return `<a class="depth-${Math.min(depth, DEEPEST)}${isPart ? ' part' : ''}" href="${linkTo(place)}">
      <bdi>${escapeHtml(text)}</bdi><i></i><span class="number">${pageOf(place)}</span></a>`;
  });
  return `<section class="cover">
      <h1 dir="auto">${escapeHtml(cover.title)}</h1>${facts.map((fact) => `<p>${escapeHtml(fact)}</p>`).join('')}
    </section>
    <nav class="contents"><h1>Contents</h1>${lines.join('')}</nav>`;
}
