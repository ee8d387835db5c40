import type { Html } from 'mdast';
import type { References } from '../folder/references.ts';

/** An id as it may stand in a tag and in a link, with no escapes. */
export function anchorName(id: string): string {
  return id.replace(/[^\p{L}\p{N}\p{M}_.:-]/gu, (character) => `~${character.codePointAt(0)?.toString(16)}`);
}

/** The places of one file that links lead to. Others get no mark, and nor does a heading whose text says its id. */
export class Anchors {
  readonly #references: References;
  readonly #slugCounts = new Map<string, number>();

  constructor(references: References) {
    this.#references = references;
  }

  markFor(id: string | undefined): Html[] {
    if (id === undefined || !this.#references.isLinked(id)) return [];
    return [{ type: 'html', value: `<a id="${anchorName(id)}"></a>` }];
  }

  /** The id that GitHub, and most renderers with it, give the next heading. */
  slugOf(heading: string): string {
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}\p{M}_ -]/gu, '')
      .replaceAll(' ', '-');
    const count = this.#slugCounts.get(slug) ?? 0;
    this.#slugCounts.set(slug, count + 1);
    return count === 0 ? slug : `${slug}-${count}`;
  }
}
