/** Chooses among the pages of a crawl, shapes them, and delivers them. */
export interface Pipeline {
  /** For messages. */
  name: string;
  steps: Step[];
  /** Only these hold a path, an address or a secret. */
  actions: Action[];
}

export type Step = Condition | ContentExtractor | FieldExtractor | { kind: 'asset_resolver' };

/** Keeps the pages that pass every test it has; with `negate`, the others. */
export interface Condition {
  kind: 'condition';
  /** The source of a regular expression, searched for in the whole URL. */
  url?: string;
  /** Must match an element of the page. */
  selector?: string;
  /** Must be in the title or the text, in any case. */
  text?: string;
  negate: boolean;
}

export type ContentFormat = 'markdown' | 'text' | 'html';

export interface ContentExtractor {
  kind: 'extractor';
  format: ContentFormat;
}

export interface FieldExtractor {
  kind: 'fields';
  /** By name: the text of the selector's first match, or with `all` a list of every match. */
  fields: Record<string, { selector: string; all: boolean }>;
}

/** A field whose selector matched nothing is `null`, or an empty list. */
export type FieldValues = Record<string, string | string[] | null>;

/**
 * An action that writes to this machine has an absolute `path`, and one that uses the network has a `url`.
 * The secrets are `key`, `headers`, `secret`, the password in a `postgres` URL, and the path and query of a webhook's.
 */
export type Action = FileAction | MeiliAction | PostgresAction | WebhookAction;

export interface FileAction {
  /** The path is a folder for `to_blob`, and a file for the others. */
  kind: 'to_blob' | 'jsonl' | 'pdf';
  path: string;
  /** For the cover of a pdf. */
  title?: string;
}

export interface MeiliAction {
  kind: 'meilisearch';
  url: string;
  key?: string;
  index: string;
  /** As for the job's own `meili`. */
  trusted?: boolean;
}

export interface PostgresAction {
  kind: 'postgres';
  url: string;
}

export interface WebhookAction {
  kind: 'webhook';
  url: string;
  headers: Record<string, string>;
  /** Signs each request. */
  secret?: string;
  /** Pages and removals in one request. */
  batchSize: number;
  timeoutMs: number;
  maxRetries: number;
}
