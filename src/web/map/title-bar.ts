import type { MapSource } from '../../model/crawl-map.ts';
import { byId, element, render } from '../dom.ts';
import type { Crawl } from './crawl.ts';

const STATE_NAMES: Record<MapSource['state'], string> = {
  running: 'Crawling now',
  published: 'Published',
  unfinished: 'Unfinished',
  refused: 'Refused',
};

export function renderTitleBar({ source, sources }: Crawl): void {
  render(byId('title'), source?.name.replace(/^https?:\/\//, '') ?? 'Crawl map');
  render(byId('state'), source ? STATE_NAMES[source.state] : 'Waiting for a crawl');
  byId('state').className = source?.state ?? '';

  const picker = byId<HTMLSelectElement>('sources');
  picker.hidden = sources.length < 2;
  render(
    picker,
    ...sources.map(({ id, name, state }) =>
      element('option', { value: id }, `${name} · ${STATE_NAMES[state].toLowerCase()}`),
    ),
  );
  if (picker.value !== source?.id) picker.value = source?.id ?? '';
}
