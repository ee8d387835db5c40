// A job holds its patterns as text. Flags stand at the start, as in `(?i)draft`, which RE2 reads too.

const FLAGS = /^\(\?([imsuv]+)\)/;

export function toRegExp(pattern: string): RegExp {
  return new RegExp(pattern.replace(FLAGS, ''), FLAGS.exec(pattern)?.[1]);
}

/** The flags for repeated searches are left out, since a pattern is searched for once. */
export function toPattern({ source, flags }: RegExp): string {
  const kept = flags.replace(/[dgy]/g, '');
  return kept === '' ? source : `(?${kept})${source}`;
}
