import { LIMITS } from '../../model/limits.ts';

export class TooManyNodesError extends Error {}

/** Counts the nodes that a parser makes, so that it stops at the limit and not after it has built the whole tree. */
export class NodeBudget {
  #left: number = LIMITS.domNodes;

  spend(nodes = 1): void {
    this.#left -= nodes;
    if (this.#left < 0) throw new TooManyNodesError();
  }
}
