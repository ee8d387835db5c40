import { pathOf } from './checks.mjs';
import { printTable } from './table.mjs';

const WRONG_PAGES_NAMED = 5;

/** A page that a crawl missed counts as wrong, unless the crawl was capped. */
function judge({ documents }, { paths, isRight }, isCapped) {
  const byPath = new Map(documents.map((document) => [pathOf(document), document]));
  const judged = isCapped ? paths.filter((path) => byPath.has(path)) : paths;
  const wrong = judged.filter((path) => !byPath.has(path) || !isRight(byPath.get(path), path));
  return { wrong, score: `${judged.length - wrong.length}/${judged.length}` };
}

/** Collects the results of the speed benchmark, and prints them as tables. */
export class SpeedReport {
  #runs = [];
  #fastestPeers = [];
  #ratios = [];
  #isCapped;

  constructor({ maxPages }) {
    this.#isCapped = maxPages !== undefined;
  }

  /** Holds every page of each run against `check`. The rows also go to stderr at once, with the first wrong pages. */
  addRuns(site, runs, check) {
    for (const run of Object.values(runs)) {
      const { wrong, score } = judge(run, check, this.#isCapped);
      const paths = Object.entries(run.result?.paths ?? {}).filter(([, count]) => count > 0);
      const byRole = Object.entries(run.cpuByRole).filter(([, seconds]) => seconds >= 0.5);
      this.#runs.push([
        `${site}: ${run.name}`,
        run.seconds.toFixed(1),
        (run.documents.length / run.seconds).toFixed(1),
        score,
        `${run.cpuSeconds.toFixed(0)} (${byRole.map(([role, seconds]) => `${role} ${seconds.toFixed(0)}`).join(', ')})`,
        run.treeMb.toFixed(0),
        paths.map(([path, count]) => `${count} ${path}`).join(', '),
      ]);
      console.error(this.#runs.at(-1).join('  '));
      if (wrong.length > 0) console.error(`  ${wrong.length} wrong: ${wrong.slice(0, WRONG_PAGES_NAMED).join(' ')}`);
    }
  }

  /** Like `addRuns`, and notes which peer was the fastest, however many pages it got right. */
  addPeers(site, peers, check) {
    this.addRuns(site, peers, check);
    const [fastest] = Object.values(peers).toSorted((a, b) => a.seconds - b.seconds);
    if (!fastest) return;
    const { score } = judge(fastest, check, this.#isCapped);
    this.#fastestPeers.push([site, fastest.name, fastest.seconds.toFixed(1), score]);
  }

  /** How many times as long `run` took as `base`. It is left out unless both were run. */
  addRatio(work, run, base, goal = '') {
    if (run && base) this.#ratios.push([work, goal, (run.seconds / base.seconds).toFixed(2)]);
  }

  print() {
    const tables = [
      [['Run', 'Seconds', 'Pages/s', 'Right', 'CPU s', 'Peak MB', 'Paths'], this.#runs],
      [['Site', 'Fastest peer', 'Seconds', 'Right'], this.#fastestPeers],
      [['Work', 'Goal', 'Ratio'], this.#ratios],
    ];
    for (const [head, rows] of tables) if (rows.length > 0) printTable(head, rows);
  }
}
