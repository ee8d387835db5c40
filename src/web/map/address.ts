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

export function writeChoices(choices: Choices): void {
  const query = new URLSearchParams(
    Object.entries({ ...choices }).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  history.replaceState(null, '', `${location.pathname}?${query}`.replace(/\?$/, ''));
}
