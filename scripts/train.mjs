// Trains the model that tells a page's own text from the rest, and scores it on sites that it has not seen.
// Usage: npm run train -- WCXB/dev. It needs micromamba, which installs LightGBM on the first run.
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readBlocks } from '../dist/extract/blocks.js';
import { readMetadata } from '../dist/extract/metadata.js';
import { describeLines, namesOf } from '../dist/extract/own-text/features.js';
import { markSecondary } from '../dist/extract/own-text/secondary.js';
import { parseHtmlWithoutScripts } from '../dist/extract/raw/parse-html.js';
import { withWholeWords } from '../dist/extract/words.js';
import { condaForge } from './setup/installers.mjs';
import { prefixOf } from './setup/locate-program.mjs';
import { ROOT } from './setup/paths.mjs';
import { run } from './setup/run.mjs';
import { labelsOf } from './train/labels.mjs';
import { pagesOf, score, wordsOf } from './train/wcxb.mjs';

/** A word of a class name is a feature if this many sites use it. */
const MIN_SITES = 20;
const CREDIT = 'Trained on WCXB by Murrough Foley (CC-BY-4.0). Written by scripts/train.mjs.';

const [split] = process.argv.slice(2);
if (split === undefined || !existsSync(join(split, 'ground-truth'))) {
  console.error('Name the dev folder of a clone of Murrough-Foley/web-content-extraction-benchmark.');
  process.exit(2);
}
const pages = pagesOf(split);
const training = pages.filter(({ isHeldOut }) => !isHeldOut);
const names = commonNames(training);
const model = compact(names, fit(training, names));
writeFileSync(join(ROOT, 'src/extract/own-text/trained.json'), `${JSON.stringify({ credit: CREDIT, ...model })}\n`);
console.table(
  scoresByType(
    pages.filter(({ isHeldOut }) => isHeldOut),
    model,
  ),
);

function read(page) {
  const snapshot = withWholeWords(parseHtmlWithoutScripts(page.html(), 'http://127.0.0.1/page'));
  return { ...readBlocks(snapshot, {}), head: readMetadata(snapshot.root) };
}

function commonNames(pages) {
  const sites = new Map();
  for (const page of pages) {
    for (const name of read(page).outline.boxes.flatMap(namesOf))
      sites.set(name, (sites.get(name) ?? new Set()).add(page.site));
  }
  return [...sites.keys()].filter((name) => sites.get(name).size >= MIN_SITES);
}

/** Has LightGBM fit trees to every line of the pages. */
function fit(pages, names) {
  const folder = mkdtempSync(join(tmpdir(), 'render-crawl-train-'));
  let width = 0;
  for (const page of pages) {
    const { outline, head } = read(page);
    const texts = outline.lines.map(({ block }) => block.text);
    const labels = labelsOf(texts, page.truth);
    const words = texts.map((text) => wordsOf(text).length);
    // The score is a mean over pages, so a line weighs as much as it can change that of its page.
    const wanted = wordsOf(page.truth).length;
    const pageWeight = 1 / (wanted + Math.min(wordsOf(texts.join(' ')).length, 4 * wanted + 200) + 100);
    const featuresOf = describeLines(outline, head, names);
    const rows = outline.lines.map((line, at) =>
      Float32Array.of(labels[at], words[at] * pageWeight, ...featuresOf(line, at)),
    );
    width = rows[0]?.length ?? width;
    appendFileSync(join(folder, 'rows.bin'), Buffer.concat(rows.map(({ buffer }) => Buffer.from(buffer))));
  }

  const python = join(prefixOf('lightgbm'), 'bin', 'python');
  if (!existsSync(python)) condaForge('lightgbm').install('lightgbm');
  run(python, [join(ROOT, 'scripts/train/fit.py'), folder, String(width)]);
  const trees = JSON.parse(readFileSync(join(folder, 'trees.json'), 'utf8'));
  rmSync(folder, { recursive: true });
  return trees;
}

/** LightGBM's trees in the form of `Model`, without the names that none of them asks about. */
function compact(names, trees) {
  const asked = (node) =>
    'leaf_value' in node ? [] : [node.split_feature, ...asked(node.left_child), ...asked(node.right_child)];
  const features = new Set(trees.flatMap(asked));
  const used = names.filter((_, index) => features.has(index));
  const indexOf = (old) => (old < names.length ? used.indexOf(names[old]) : old - names.length + used.length);
  const nodes = [];
  function write(node) {
    const at = nodes.length;
    if ('leaf_value' in node) nodes.push(-1, Number(node.leaf_value.toFixed(3)));
    else {
      nodes.push(indexOf(node.split_feature), Number(node.threshold.toFixed(4)), 0);
      write(node.left_child);
      nodes[at + 2] = write(node.right_child);
    }
    return at;
  }
  return { names: used, roots: trees.map(write), nodes };
}

function scoresByType(pages, model) {
  const scores = pages.map((page) => {
    const { blocks, outline, head } = read(page);
    markSecondary(outline, head, model);
    const own = blocks.filter(({ isSecondary }) => !isSecondary);
    return { type: page.type, ...score(own.map(({ text }) => text).join('\n'), page.truth) };
  });
  return [...new Set(scores.map(({ type }) => type).sort()), 'all'].map((type) => {
    const some = scores.filter((page) => type === 'all' || page.type === type);
    const mean = (key) => Number((some.reduce((sum, page) => sum + page[key], 0) / some.length).toFixed(3));
    return { type, pages: some.length, precision: mean('precision'), recall: mean('recall'), f1: mean('f1') };
  });
}
