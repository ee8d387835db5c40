import { toRegExp } from '../../model/pattern.ts';
import type { VisitSettings } from '../../model/visit.ts';

/** Evaluates to the addresses of the sockets on which a mutation was refused since it was last evaluated. */
export const TAKE_REFUSED_MESSAGES = '__renderCrawlRefused.splice(0)';

/** The write guard sees no web socket, so this script refuses GraphQL mutations in the page. It holds no secret. */
export function socketGuardScript({ allowRequests = [] }: VisitSettings): string {
  return String.raw`((allowRequests) => {
    const refused = [];
    Object.defineProperty(window, '__renderCrawlRefused', { value: refused });

    WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
      apply(send, socket, [message]) {
        const isMutation = typeof message === 'string' && /"query"\s*:\s*"(?:\s|\\[nrt])*mutation\b/.test(message);
        if (!isMutation || allowRequests.some((pattern) => new RegExp(...pattern).test('SEND ' + socket.url)))
          return send.call(socket, message);
        refused.push(socket.url);
      },
    });
  })(${JSON.stringify(allowRequests.map(toRegExp).map(({ source, flags }) => [source, flags]))})`;
}
