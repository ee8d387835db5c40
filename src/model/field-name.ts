/** For a further field. Meilisearch reserves names that start with `_`, and reads a dot as a step into an object. */
export const FIELD_NAME: RegExp = /^[a-z][\w-]{0,63}$/i;
