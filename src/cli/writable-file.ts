import { resolve } from 'node:path';
import { obstacleToFile } from '../export/obstacles.ts';
import { quote, usageError } from '../job/usage-error.ts';

export function assertWritableFile(file: string, flag: string): void {
  const obstacle = obstacleToFile(resolve(file));
  if (obstacle !== undefined) throw usageError(`${flag} cannot write ${quote(file)}: ${obstacle}.`);
}
