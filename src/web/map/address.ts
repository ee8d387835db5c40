/** What the visitor has chosen. It lives in the address, so that a view can be reloaded and passed on. */
export interface Choices {
  source?: string;
  /** The URL of the selected page. */
  page?: string;
  /** The name of a filter. */
  show?: string;
  find?: string;
}

export function readChoices(): Choices {
  const query = new URLSearchParams(location.search);
  const [source, page, show, find] = ['source', 'page', 'show', 'find'].map((name) => query.get(name) ?? undefined);
  return { source, page, show, find };
}

/** Another page or crawl is a step that Back undoes. A filter, which changes with every key, is not. */
export function writeChoices(choices: Choices): void {
  const before = readChoices();
  const isStep = (['source', 'page'] as const).some((name) => choices[name] && choices[name] !== before[name]);
  const query = new URLSearchParams(
    Object.entries({ ...choices }).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  history[isStep ? 'pushState' : 'replaceState'](null, '', `${location.pathname}?${query}`.replace(/\?$/, ''));
}
