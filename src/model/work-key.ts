/** The key of a GET request with the values of its query masked. Any other key is its own shape. */
export function shapeOf(key: string): string {
  return key.startsWith('GET ') ? key.replace(/([?&][^=&]*=)[^&\s]*/g, '$1*') : key;
}
