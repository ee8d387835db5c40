import type { VisitSettings } from '../../model/visit.ts';

/** Evaluates to the addresses of the sockets on which a mutation was kept back since it was last evaluated. */
export const TAKE_REFUSED_MESSAGES = '__renderCrawlRefused.splice(0)';

/**
 * The guard never sees a web socket, so this script does its work in the page as far as a page can. It keeps GraphQL
 * mutations back, and answers a challenge for basic authentication. Other headers cannot be added to a handshake.
 */
export function socketGuardScript({ credentials, allowRequests = [] }: VisitSettings, origin: string): string {
  const token = /^Basic (.+)/.exec(credentials[origin]?.authorization ?? '')?.[1];
  const [, user, password] = /^([^:]*):(.*)$/s.exec(Buffer.from(token ?? '', 'base64').toString()) ?? [];
  const given = { origin, allowRequests, user, password };
  return String.raw`(({ origin, allowRequests, user, password }) => {
    const refused = [];
    Object.defineProperty(window, '__renderCrawlRefused', { value: refused });

    WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
      apply(send, socket, [message]) {
        const isMutation = typeof message === 'string' && /"query"\s*:\s*"(?:\s|\\[nrt])*mutation\b/.test(message);
        if (!isMutation || allowRequests.some((pattern) => new RegExp(pattern).test('SEND ' + socket.url)))
          return send.call(socket, message);
        refused.push(socket.url);
      },
    });

    if (user === undefined || location.origin !== origin) return;
    const NativeURL = URL;
    window.WebSocket = new Proxy(WebSocket, {
      construct(Socket, [address, ...rest], target) {
        const url = NativeURL.parse(address, document.baseURI);
        if (url?.origin.replace(/^ws/, 'http') !== origin) return Reflect.construct(Socket, [address, ...rest], target);
        const bare = url.href.replace(/^http/, 'ws');
        Object.assign(url, { username: encodeURIComponent(user), password: encodeURIComponent(password) });
        return Object.defineProperty(Reflect.construct(Socket, [url, ...rest], target), 'url', { value: bare });
      },
    });
  })(${JSON.stringify(given)})`;
}
