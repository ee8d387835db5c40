/** What a run has opened. It is closed in reverse order, and one that fails to close does not keep the others open. */
export class Resources {
  readonly #open: { close(): unknown }[] = [];

  hold<T extends { close(): unknown }>(resource: T): T {
    this.#open.unshift(resource);
    return resource;
  }

  async close(): Promise<void> {
    for (const resource of this.#open.splice(0)) {
      await Promise.allSettled([Promise.resolve().then(() => resource.close())]);
    }
  }
}
