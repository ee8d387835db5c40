#!/usr/bin/env node
import { keepHeapSmall } from '../runtime/heap.ts';
import { reportFailure } from './exit-code.ts';
import { createProgram } from './program.ts';
import { closeLostTerminalOnExit, flush, ignoreClosedPipes } from './terminal.ts';

keepHeapSmall();
ignoreClosedPipes();
closeLostTerminalOnExit();
try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
await flush();
// An idle connection must not hold back a command that is done.
process.exit();
