import { readFileSync } from 'node:fs';
import { PARSER_BUNDLE } from '../../extract/bundle.ts';
import { parseJson } from '../../model/parse-json.ts';
import type { UrlRules } from '../../model/url-rules.ts';
import type { VisitRequest, VisitSettings } from '../../model/visit.ts';
import { VERSION } from '../../runtime/version.ts';
import { inPageScript } from '../browser/in-page-script.ts';
import { READER_BUNDLE } from '../pdf/reader-script.ts';
import { hashOf } from '../validator.ts';
import type { PackedVisit } from './packed-visit.ts';

// A crawl announces itself every heartbeat. Each worker opens a session for it: a BullMQ queue of tasks and a browser.
// A session ends with the crawl, or when either side loses its connection. Its open tasks then go to another worker.

export const HEARTBEAT_MS = 1000;
/** A count and not a duration, so that a process whose event loop was blocked does not declare its peer dead. */
export const MAX_MISSED_HEARTBEATS = 30;

/** From a crawl to every worker. Every version must be able to read it. */
export interface Announcement {
  crawl: string;
  version: string;
}

/** A worker's reply to an announcement from another version. Every version must be able to read it too. */
export interface VersionMismatch {
  name: string;
  version: string;
}

/** The settings that a worker accepts from a crawl: none that names a file or chooses the browser or its tabs. */
export type SharedSettings = Omit<VisitSettings, 'browserPath' | 'headed' | 'login' | 'seedTokens' | 'concurrency'>;

/** The part of a request that may be large and seldom changes, so that it is sent once for each session. */
export interface TaskConfig {
  settings: SharedSettings;
  rules: UrlRules;
}

/** The data of one BullMQ job in a session's queue. */
export interface Task {
  request: Omit<VisitRequest, 'rules'>;
  configId: number;
  config?: TaskConfig;
}

/** From a crawl to one session, by pub/sub, so that it does not wait behind tasks. */
export type ControlMessage =
  { type: 'start'; taskId: string } | { type: 'cancel'; taskId: string } | { type: 'dismiss' };

/** A worker's reply to each announcement. */
export interface Heartbeat {
  type: 'heartbeat';
  name: string;
  tabs: number;
  /** The worker is draining: it finishes its tasks and takes no more. */
  isLeaving: boolean;
  taskIds: string[];
}

export type WorkerMessage =
  | Heartbeat
  | ({ type: 'visited'; taskId: string } & PackedVisit)
  /** The worker could request the page now, and waits for `start`. */
  | { type: 'ready'; taskId: string }
  | { type: 'config-missing'; taskId: string }
  | { type: 'notice'; message: string }
  | { type: 'left' }
  /** The crawl posts this to its own inbox, so that it first reads all that the dead worker has sent. */
  | { type: 'lost' };

/** Part of every message in a crawl's inbox. */
export type Sender = { sessionId: string };

/** Raise it when the shape of a task or a message changes. */
const REVISION = 4;
let version: string | undefined;

/** Includes a hash of the code that reads pages and files, which can change in a checkout while the package's version stays. */
export function protocolVersion(): string {
  if (version !== undefined) return version;
  const bundles = [READER_BUNDLE, PARSER_BUNDLE].map((file) => hashOf(readFileSync(file)));
  version = `${VERSION}+${hashOf([REVISION, inPageScript(), ...bundles].join()).slice(0, 7)}`;
  return version;
}

/** Returns `undefined` for text that is not a JSON object. */
export function parseMessage<Message>(text: string): Message | undefined {
  return text.startsWith('{') ? (parseJson(text) as Message | undefined) : undefined;
}
