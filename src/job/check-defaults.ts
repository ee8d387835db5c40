/** Apart from the schema, so that `--help` can show them without loading it. */
export const CHECK_DEFAULTS = { failOn: 'error', slowPage: '3s' } as const;
