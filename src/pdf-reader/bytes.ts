export function fromBase64(base64: string): Uint8Array {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export function concat(parts: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

/**
 * pdf.js decompresses a stream whole, however large it gets. This makes every byte array past the limit an error.
 * pdf.js reads on after most errors, so the result tells whether there was one.
 */
export function limitByteArrays(limitBytes: number): { isExceeded: boolean } {
  const limit = { isExceeded: false };
  // Without it, pdf.js inflates into an array of its own.
  Reflect.deleteProperty(globalThis, 'DecompressionStream');
  for (const name of ['Uint8Array', 'Int8Array'] as const) {
    const limited: object = new Proxy(globalThis[name], {
      construct(target, args: unknown[], newTarget) {
        if (typeof args[0] === 'number' && args[0] > limitBytes) {
          limit.isExceeded = true;
          throw new RangeError('the array is too large');
        }
        return Reflect.construct(target, args, newTarget === limited ? target : newTarget) as object;
      },
    });
    Object.assign(globalThis, { [name]: limited });
  }
  return limit;
}
