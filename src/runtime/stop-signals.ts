/** The signals that ask a process to clean up and end: Ctrl-C, `kill`, and a terminal that has closed. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export type StopSignal = (typeof STOP_SIGNALS)[number];
