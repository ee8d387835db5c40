import type { MiddlewareHandler } from 'hono';

/** For answers that change by the second, and may hold pages from behind a sign-in. */
export const noStore: MiddlewareHandler = async (context, next) => {
  context.header('cache-control', 'no-store');
  await next();
};
