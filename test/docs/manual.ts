import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...readdirSync(`${ROOT}docs`).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));

export function nodesOf(page: string): Nodes[] {
  return withDescendants(fromMarkdown(readFileSync(ROOT + page, 'utf8')));
}

export function withDescendants(node: Nodes): Nodes[] {
  return [node, ...('children' in node ? node.children.flatMap(withDescendants) : [])];
}

/** The fenced samples in one language, each with its place, such as `docs/cli.md:3`. */
export function samplesIn(lang: string): { place: string; code: string }[] {
  return PAGES.flatMap((page) =>
    nodesOf(page).flatMap((node) =>
      node.type === 'code' && node.lang === lang
        ? { place: `${page}:${node.position?.start.line}`, code: node.value }
        : [],
    ),
  );
}
