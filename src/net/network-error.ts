import { messageOf } from '../model/errors.ts';

/** The error codes of Node, undici and Chromium. The first match wins. */
const PHRASES: [code: RegExp, phrase: string][] = [
  [/^(?:ECONNREFUSED|ERR_CONNECTION_REFUSED)$/, 'connection refused'],
  [/^(?:ENOTFOUND|EAI_\w+|ERR_NAME_\w+)$/, 'host not found'],
  [/^(?:ETIMEDOUT|TimeoutError|ERR_(?:CONNECTION_)?TIMED_OUT)$/, 'timed out'],
  [/^(?:E(?:HOST|NET)UNREACH|ERR_ADDRESS_UNREACHABLE|ERR_INTERNET_DISCONNECTED)$/, 'host unreachable'],
  [
    /^(?:ECONNRESET|EPIPE|UND_ERR_(?:SOCKET|RES_CONTENT_\w+)|ERR_CONNECTION_(?:RESET|CLOSED)|ERR_EMPTY_RESPONSE)$/,
    'connection closed early',
  ],
  [/^(?:Z_BUF_ERROR|ERR_CONTENT_LENGTH_MISMATCH|ERR_INCOMPLETE_CHUNKED_ENCODING)$/, 'body cut off'],
  [/^(?:Z_\w+|ERR__ERROR_\w+|ERR_CONTENT_DECODING_FAILED)$/, 'body could not be decompressed'],
  [/^(?:HPE_\w+|HTTPParserError|UND_ERR_HEADERS_OVERFLOW|ERR_INVALID_(?:HTTP_)?RESPONSE)$/, 'not a valid HTTP answer'],
  [/^ERR_(?:PROXY|TUNNEL|SOCKS)_/, 'the proxy failed'],
  [/^(?:CERT_HAS_EXPIRED|ERR_CERT_DATE_INVALID)$/, 'certificate out of date (--insecure accepts it)'],
  [/_(?:ALTNAME|COMMON_NAME)_INVALID$/, 'certificate is for another host (--insecure accepts it)'],
  [
    /CERT(?!_(?:NEEDED|REQUIRED)|IFICATE_REQUIRED)|^UNABLE_TO_VERIFY/,
    'certificate not trusted (--insecure accepts it, and NODE_EXTRA_CA_CERTS names a private CA)',
  ],
  [/^(?:EPROTO$|ERR_SSL_)/, 'TLS handshake failed'],
  [/^ERR_UNSAFE_PORT$/, 'browsers refuse this port'],
  [/^ERR_TOO_MANY_REDIRECTS$/, 'too many redirects'],
];

/** A phrase for a person, from an error of Node's or from text that holds one of Chromium's `net::ERR_*` names. */
export function describeNetworkError(error: unknown): string {
  const message = messageOf(error);
  const chromiumName = /net::(ERR_\w+)/.exec(message);
  const codes = chromiumName?.[1] ? [chromiumName[1]] : codesOf(error);
  const known = PHRASES.find(([pattern]) => codes.some((code) => pattern.test(code)));
  return known?.[1] ?? chromiumName?.[0] ?? (message.split('\n')[0] || 'network error');
}

function codesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const code = 'code' in error && typeof error.code === 'string' ? error.code : error.name;
  return [code, ...codesOf(error instanceof AggregateError ? error.errors[0] : error.cause)];
}
