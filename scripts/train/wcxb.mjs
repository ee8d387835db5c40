// Reads a split of the WCXB benchmark, and scores text against it by its own metric.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** Every fifth site is kept out of the training, with all of its pages. */
const HELD_OUT = 5;

/** @param {string} split The folder of a split, such as `wcxb/dev`. */
export function pagesOf(split) {
  return readdirSync(join(split, 'ground-truth'))
    .sort()
    .map((name) => ({ name, file: join(split, 'html', `${basename(name, '.json')}.html.gz`) }))
    .filter(({ file }) => existsSync(file))
    .map(({ name, file }) => {
      const label = JSON.parse(readFileSync(join(split, 'ground-truth', name), 'utf8'));
      const type = label._internal?.page_type?.primary ?? label._internal?.page_type ?? 'article';
      const site =
        URL.parse(label.url ?? '')
          ?.hostname.split('.')
          .slice(-2)
          .join('.') ?? name;
      return {
        id: basename(name, '.json'),
        site,
        type: type === 'category' ? 'collection' : type,
        truth: label.ground_truth.main_content ?? '',
        isHeldOut: createHash('sha256').update(site).digest().readUInt32BE() % HELD_OUT === 0,
        html: () => gunzipSync(readFileSync(file)).toString(),
      };
    });
}

/** @param {string} text */
export function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/**
 * Precision, recall and F1 over the two texts' bags of words.
 * @param {string} text
 * @param {string} truth
 */
export function score(text, truth) {
  const [got, wanted] = [wordsOf(text), wordsOf(truth)];
  if (got.length + wanted.length === 0) return { precision: 1, recall: 1, f1: 1 };
  const left = new Map();
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1);
  const shared = got.filter((word) => left.get(word) > 0 && left.set(word, left.get(word) - 1)).length;
  return {
    precision: shared / (got.length || 1),
    recall: shared / (wanted.length || 1),
    f1: (2 * shared) / (got.length + wanted.length),
  };
}
