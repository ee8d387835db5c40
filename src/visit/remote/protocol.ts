import { parseJson } from '../../model/parse-json.ts';
import type { UrlRules } from '../../model/url-rules.ts';
import type { VisitRequest, VisitSettings } from '../../model/visit.ts';
import { VERSION } from '../../runtime/version.ts';
import { inPageScript } from '../browser/in-page-script.ts';
import { hashOf } from '../validator.ts';
import type { PackedVisit } from './packed-visit.ts';

// A crawl calls once a beat, and each worker that hears it works a shift for it: a queue of orders and a browser.
// A shift ends with the crawl, or when either side loses its connection. Its open pages then go to another shift.

export const HEARTBEAT_MS = 1000;
/** Silence is counted in beats and not by the clock, so that a process which was held up does not blame the other. */
export const MAX_MISSED_HEARTBEATS = 30;

/** From a crawl to every worker. Every version must be able to read it. */
export interface Announcement {
  crawl: string;
  version: string;
}

/** A worker's answer to a call from another version, which every version must be able to read too. */
export interface VersionMismatch {
  name: string;
  version: string;
}

/** What a worker takes from a crawl. The browser, its tabs and all that is a file are the worker's own affair. */
export type SharedSettings = Omit<VisitSettings, 'browserPath' | 'headed' | 'login' | 'seedTokens' | 'concurrency'>;

/** The part of a request that may be large and seldom changes, so that a shift is sent it once. */
export interface TaskConfig {
  settings: SharedSettings;
  rules: UrlRules;
}

/** One job in a shift's queue. */
export interface Task {
  request: Omit<VisitRequest, 'rules'>;
  configId: number;
  config?: TaskConfig;
}

/** From a crawl to one shift, past its queue. */
export type ControlMessage =
  { type: 'start'; taskId: string } | { type: 'cancel'; taskId: string } | { type: 'dismiss' };

/** The answer to a call. */
export interface Heartbeat {
  type: 'heartbeat';
  name: string;
  tabs: number;
  /** It finishes the orders that it has, and wants no more. */
  isLeaving: boolean;
  taskIds: string[];
}

export type WorkerMessage =
  | Heartbeat
  | ({ type: 'visited'; taskId: string } & PackedVisit)
  /** The page could be requested now, and waits for `go`. */
  | { type: 'ready'; taskId: string }
  | { type: 'config-missing'; taskId: string }
  | { type: 'notice'; message: string }
  | { type: 'left' }
  /** The crawl writes this itself, so that it comes after the shift's last words. */
  | { type: 'lost' };

/** In a crawl's inbox. */
export type InboxMessage = WorkerMessage & { sessionId: string };

let version: string | undefined;

/** Only the same code reads a page the same way, and a checkout changes without a new number. */
export function protocolVersion(): string {
  version ??= `${VERSION}+${hashOf(inPageScript()).slice(0, 7)}`;
  return version;
}

/** Nothing, for text that is no JSON object. */
export function parseMessage<Message>(text: string): Message | undefined {
  return text.startsWith('{') ? (parseJson(text) as Message | undefined) : undefined;
}
