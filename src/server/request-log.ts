import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import type { Log } from '../service/log.ts';

/** Logs the route and never the URL, in which a client may have put anything. Counts `answers` by status. */
export function requestLog(log: Log, answers: Map<number, number>): MiddlewareHandler {
  return async (context, next) => {
    const startedAt = performance.now();
    await next();
    const [{ method }, { status }] = [context.req, context.res];
    answers.set(status, (answers.get(status) ?? 0) + 1);
    // The pages ask every few seconds.
    const level = method !== 'GET' || status === 401 || status === 403 ? 'info' : 'debug';
    const duration_ms = Math.round(performance.now() - startedAt);
    log[level]({ method, route: routePath(context, -1), status, duration_ms }, 'Answered.');
  };
}
