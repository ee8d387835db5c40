import type { HitEdition } from '../model/search.ts';
import type { Edition, SearchHints, Synonyms } from '../model/search-hints.ts';
import type { Database, Statement } from './database.ts';
import type { TextWriter } from './full-text.ts';
import { pack, unpack } from './packed.ts';

/** What decides whether a page is a hit at all, known without reading the page. */
export interface Listed {
  number: number;
  lang: string;
  hints: Pick<SearchHints, 'edition' | 'repeatsOthers' | 'boost'>;
}

type Links = Pick<SearchHints, 'linkTexts' | 'linkCounts'>;
type Row = { edition: string | null; repeats_others: number | null; boost: number | null; links?: Uint8Array | null };

const VALUES = 'edition_group, edition, repeats_others, boost, links';
const NUMBERS = 'number IN (SELECT value FROM json_each(?))';

/** The search hints of the published documents, and each site's synonyms. */
export class HintTable {
  readonly #db: Database;
  readonly #text: TextWriter;
  readonly #statements = new Map<string, Statement>();

  constructor(db: Database, text: TextWriter) {
    this.#db = db;
    this.#text = text;
  }

  has(id: string): boolean {
    return this.#prepared('SELECT 1 FROM hints WHERE id = ?').get(id) !== undefined;
  }

  get(id: string): SearchHints {
    const row = this.#prepared(`SELECT ${VALUES} FROM hints WHERE id = ?`).get(id) as Row | undefined;
    return row ? hintsOf(row) : {};
  }

  /** Writes nothing if there is no such document, or if it has these hints already. */
  put(id: string, { edition, repeatsOthers, boost, linkTexts, linkCounts }: SearchHints): void {
    const given = VALUES.replace(/\w+/g, 'excluded.$&');
    const { changes } = this.#prepared(
      `INSERT INTO hints SELECT id, ?, ?, ?, ?, ? FROM documents WHERE id = ?
       ON CONFLICT DO UPDATE SET (${VALUES}) = (${given}) WHERE (${VALUES}) IS NOT (${given})`,
    ).run(
      edition?.group ?? null,
      edition ? JSON.stringify(edition) : null,
      repeatsOthers ? 1 : null,
      boost ?? null,
      linkTexts ? pack({ linkTexts, linkCounts } satisfies Links) : null,
      id,
    );
    if (changes > 0) this.reindex(id);
  }

  /** Makes a document's link texts searchable, under the number that it has now. */
  reindex(id: string): void {
    const row = this.#prepared(
      `SELECT number, site, lang, facets ->> 'version' AS version, links FROM documents JOIN hints USING (id) WHERE id = ?`,
    ).get(id) as { number: number; site: string; lang: string; version?: string; links: Uint8Array | null } | undefined;
    if (row) this.#text.putLinkTexts(row.number, (row.links && (unpack(row.links) as Links).linkTexts) ?? [], row);
  }

  remove(id: string): void {
    this.#prepared('DELETE FROM hints WHERE id = ?').run(id);
  }

  /** The pages with these numbers, in that order. Only a page with an edition has its `lang`. */
  list(numbers: number[]): Listed[] {
    const isSpecial = '(edition_group IS NOT NULL OR repeats_others OR boost)';
    const hasAny = this.#prepared(`SELECT 1 FROM hints WHERE ${isSpecial} LIMIT 1`).get() !== undefined;
    const rows = this.#prepared(
      `SELECT number, lang, edition, repeats_others, boost FROM documents JOIN hints USING (id)
       WHERE ${NUMBERS} AND ${isSpecial}`,
    ).all(JSON.stringify(hasAny ? numbers : [])) as (Row & Pick<Listed, 'number' | 'lang'>)[];
    const special = new Map(
      rows.map((row) => [row.number, { number: row.number, lang: row.lang, hints: hintsOf(row) }]),
    );
    return numbers.map((number) => special.get(number) ?? { number, lang: '', hints: {} });
  }

  /** Those of the numbers whose pages were read by a crawl that was not signed in. */
  publicAmong(numbers: number[]): Set<number> {
    const select = this.#prepared(`SELECT number FROM crawl_states WHERE ${NUMBERS} AND state ->> 'isPublic'`);
    return new Set((select.all(JSON.stringify(numbers)) as { number: number }[]).map(({ number }) => number));
  }

  editionsOf(group: string): (HitEdition & { number: number; age: number })[] {
    return this.#prepared(
      `SELECT number, url, lang, edition ->> 'version' AS version, edition ->> 'age' AS age
       FROM hints JOIN documents USING (id) WHERE edition_group = ?`,
    ).all(group) as (HitEdition & { number: number; age: number })[];
  }

  putSynonyms(site: string, synonyms: Synonyms): void {
    this.#prepared(
      'INSERT INTO synonyms VALUES (?1, ?2) ON CONFLICT DO UPDATE SET synonyms = ?2 WHERE synonyms IS NOT ?2',
    ).run(site, JSON.stringify(synonyms));
  }

  /** Of one site, or of all. */
  synonyms(site?: string): Synonyms {
    const rows = this.#prepared('SELECT synonyms FROM synonyms WHERE ?1 IS NULL OR site = ?1').all(site ?? null);
    return (rows as { synonyms: string }[]).flatMap(({ synonyms }) => JSON.parse(synonyms) as Synonyms);
  }

  /** The store is opened for each search, which needs few of the statements. */
  #prepared(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

function hintsOf({ edition, repeats_others: repeats, boost, links }: Row): SearchHints {
  return {
    ...(edition !== null && { edition: JSON.parse(edition) as Edition }),
    ...(repeats !== null && { repeatsOthers: true }),
    ...(boost !== null && { boost }),
    ...(links && (unpack(links) as Links)),
  };
}
