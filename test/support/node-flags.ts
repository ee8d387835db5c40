/**
 * Every process of a test run is too brief to repay frequent garbage collection, or the optimizing of the HTTP
 * parser, which is WebAssembly.
 */
export const TEST_WORKER = ['--min-semi-space-size=32', '--initial-old-space-size=256', '--liftoff-only'];

/** A command that a test starts ends too soon to repay the optimizing of JavaScript either. */
export const SHORT_LIVED = [...TEST_WORKER, '--max-opt=1'];
