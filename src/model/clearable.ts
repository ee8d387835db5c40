/** A place that holds what render-crawl wrote, surveyed for `clear`. */
export interface Clearable {
  /** Such as "the store in /srv/.render-crawl". */
  name: string;
  /** What `clear` removes. */
  sites: { site: string; pages: number }[];
  /** What else it removes, one phrase for each. */
  others?: string[];
  clear(): Promise<void>;
}
