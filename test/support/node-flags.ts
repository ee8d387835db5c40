/** A command that a test starts ends too soon to repay V8's optimizing compiler, or many small collections. */
export const SHORT_LIVED = ['--max-opt=1', '--min-semi-space-size=32'];
