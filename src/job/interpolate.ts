const REFERENCE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)(?::-((?:(?!\$\{)[^}])*))?\})?/g;

/**
 * Replaces `${NAME}` and `${NAME:-default}`; `$${` stands for `${`. What a variable holds is never looked into again.
 * `mistake` gets the end of a sentence that starts with the name of whatever holds `text`.
 */
export function interpolate(
  text: string,
  valueOf: (name: string) => string | undefined,
  mistake: (problem: string) => Error,
): string {
  return text.replace(REFERENCE, (match, name: string | undefined, fallback: string | undefined) => {
    if (match === '$${') return '${';
    if (name === undefined)
      throw mistake('has a "${" that starts no ${NAME} or ${NAME:-default}; for the text, write $${');
    const value = valueOf(name) ?? fallback;
    if (value === undefined) throw mistake(`needs the variable ${name}, which is unset or empty`);
    return value;
  });
}
