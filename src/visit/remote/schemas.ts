import { z } from 'zod';
import { isSignedIn } from '../../model/job.ts';
import type { UrlRules } from '../../model/url-rules.ts';
import type { VisitRequest, VisitSettings } from '../../model/visit.ts';
import type { Announcement, SharedSettings, Task } from './protocol.ts';

// These schemas are the allowlist for what a worker reads from Redis. Whatever else a message holds is dropped.

/** A field that is added to the type does not compile until it has a schema, so none is dropped by mistake. */
type Fields<Shape> = { [Name in keyof Required<Shape>]: z.ZodType<Shape[Name]> };

const strings = z.array(z.string());
const flag = z.boolean().optional();
/** A browser would open `file:` and `chrome:` addresses too. */
const httpUrl = z.string().refine((url) => /^https?:\/\//.test(url) && URL.canParse(url));
const items = z.array(z.object({ name: z.string(), value: z.string() }));

const session = z.object({
  cookies: z.array(
    z.looseObject({
      name: z.string(),
      value: z.string(),
      domain: z.string(),
      path: z.string(),
      expires: z.number(),
      httpOnly: z.boolean(),
      secure: z.boolean(),
      sameSite: z.enum(['Strict', 'Lax', 'None']),
    }),
  ),
  origins: z.array(
    z.object({
      origin: httpUrl,
      localStorage: items,
      sessionStorage: items.optional(),
      indexedDB: z.array(z.unknown()).optional(),
    }),
  ),
  signIn: z.number().optional(),
  revision: z.number().optional(),
});

const settings = z.object({
  userAgent: z.string(),
  proxy: z.object({ http: httpUrl.optional(), https: httpUrl.optional(), bypass: strings }).optional(),
  insecure: z.boolean(),
  credentials: z.record(z.string(), z.record(z.string(), z.string())),
  publicOnly: flag,
  linearPatterns: flag,
  timeoutMs: z.number().positive(),
  waitFor: z.string().optional(),
  explore: z.boolean(),
  locale: z.string().optional(),
  blockTelemetry: z.boolean(),
  block: strings,
  session: session.optional(),
  allowRequests: strings.optional(),
  trustOrigins: strings,
  mapOrigins: z.record(z.string(), z.string()),
  inspect: flag,
  a11y: flag,
} satisfies Fields<SharedSettings>);

const files = z.array(z.literal('pdf')).optional();

const rules = z.object({
  scopes: strings,
  seeds: strings,
  include: strings,
  exclude: strings,
  robots: z.record(z.string(), z.string()),
  signedIn: z.boolean(),
  files,
  linearPatterns: flag,
} satisfies Fields<UrlRules>);

const extract = z.object({
  content: z.string().optional(),
  remove: strings,
  select: strings.optional(),
  files,
} satisfies Fields<NonNullable<VisitRequest['extract']>>);

const request = z.object({
  url: httpUrl,
  path: z.enum(['full', 'in-app', 'plain']),
  spacingMs: z.number(),
  extract: extract.optional(),
  session: session.optional(),
  captureSession: flag,
  captureSource: flag,
  observeScripts: flag,
  spotlights: z.array(z.object({ url: z.string(), selector: z.string(), text: z.string() }).partial()).optional(),
  minWaitMs: z.number().optional(),
  validator: z.object({ etag: z.string(), lastModified: z.string(), hash: z.string() }).partial().optional(),
  boots: strings.optional(),
} satisfies Fields<Omit<VisitRequest, 'rules'>>);

export const taskSchema: z.ZodType<Task> = z.object({
  request,
  configId: z.number(),
  config: z.object({ settings, rules }).optional(),
});

/** The id becomes part of a pattern for keys to delete. */
export const announcementSchema: z.ZodType<Announcement> = z.object({
  crawl: z.string().regex(/^[\w-]{36,}$/),
  version: z.string(),
});

/** Callers pass a whole job for its settings, and the rest of it, such as Meilisearch's key, must stay here. */
export function shareSettings(all: VisitSettings): SharedSettings {
  // The session itself comes with each request. A visitor only needs to know that the crawl is signed in.
  return settings.parse({ ...all, session: isSignedIn(all) ? { cookies: [], origins: [] } : undefined });
}
