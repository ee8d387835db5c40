import { createHash } from 'node:crypto';

/** Made-up words without digits. The same seed gives the same words, and a longer text starts with the shorter. */
export function prose(seed: string, words = 60): string {
  const word = (index: number): string => {
    const bytes = createHash('sha256').update(`${seed} ${index}`).digest().subarray(0, 6);
    return String.fromCharCode(...bytes.map((byte) => 97 + (byte % 26)));
  };
  return Array.from({ length: words }, (_, index) => word(index)).join(' ');
}
