import type { JobSummary, Run, RunPage, Status } from '../../service/schemas.ts';
import { button, type Child, element } from '../dom.ts';
import type { Board } from './api.ts';
import { clock, describeCounts, describeStart, describeTrigger, moment } from './words.ts';

const CONTROLS: Partial<Record<Status, string[]>> = {
  queued: ['Pause', 'Stop'],
  running: ['Pause', 'Stop'],
  paused: ['Resume', 'Stop'],
};

export function jobList({ jobs, job: chosen }: Board): HTMLElement {
  const item = ({ id, name, last_run, next_run_at }: JobSummary): HTMLElement =>
    element(
      'a',
      { href: `?job=${id}`, 'data-choose': `?job=${id}`, 'aria-current': id === chosen?.id ? 'true' : undefined },
      element('span', { class: 'name', dir: 'auto' }, name),
      last_run ? badge(last_run.status) : element('span', { class: 'status' }, 'never run'),
      next_run_at !== null && element('span', { class: 'note' }, `Next on ${moment(next_run_at)}`),
    );
  return element('ul', {}, ...jobs.map((job) => element('li', {}, item(job))));
}

export function jobView({ job, run: open }: Board): Child[] {
  if (!job)
    return [element('h2', { id: 'job-name' }, 'There is no such job'), element('p', {}, 'It may have been deleted.')];
  const labels = Object.entries(job.labels).map(([name, value]) => element('li', {}, `${name}=${value}`));
  const triggers = job.triggers.map((trigger) => element('li', {}, describeTrigger(trigger)));
  return [
    element(
      'header',
      {},
      element(
        'div',
        {},
        element('h2', { id: 'job-name', dir: 'auto' }, job.name),
        element('ul', { class: 'labels', 'aria-label': 'Id and labels' }, element('li', {}, job.id), ...labels),
        element('ul', { class: 'note', 'aria-label': 'Triggers' }, ...triggers),
      ),
      button('post', `/jobs/${job.id}/runs`, { class: 'action primary' }, 'Run now'),
    ),
    job.runs.length === 0
      ? element('p', { class: 'card none' }, 'This job has not run yet.')
      : element('ol', { class: 'card runs', 'aria-label': 'Runs' }, ...job.runs.map((run) => runItem(run, open))),
  ];
}

function runItem(run: Run, open: Board['run']): HTMLElement {
  const address = `?job=${run.job_id}&run=${run.id}`;
  const isOpen = run.id === open?.id;
  const controls = (CONTROLS[run.status] ?? []).map((verb) =>
    button('post', `/runs/${run.id}/${verb.toLowerCase()}`, { class: 'action' }, verb),
  );
  const { visited, queued } = run.counts;
  return element(
    'li',
    {},
    element(
      'div',
      { class: 'run' },
      element(
        'a',
        { href: address, 'data-choose': address, 'aria-current': isOpen ? 'true' : undefined },
        badge(run.status),
        element('span', {}, describeStart(run)),
        element('span', { class: 'counts' }, describeCounts(run)),
      ),
      element('div', { class: 'controls' }, ...controls),
    ),
    run.status === 'running' &&
      element('progress', { 'aria-label': 'Pages visited', value: `${visited}`, max: `${visited + queued || 1}` }),
    (isOpen || run.status !== 'succeeded') && run.reason !== null && element('p', { class: 'reason' }, run.reason),
    isOpen && record(open),
  );
}

function record({ logs, failures, gone, counts }: NonNullable<Board['run']>): HTMLElement {
  const lines = logs.map(({ time, level, message }) =>
    element('li', { class: level }, element('time', { datetime: time }, clock(time)), element('span', {}, message)),
  );
  return element(
    'div',
    { class: 'record' },
    element('h3', {}, 'Log'),
    element('ol', { class: 'log', 'aria-label': 'Log', tabindex: '0' }, ...lines),
    ...pageList('Failed pages', failures, counts.failed),
    ...pageList('Dead pages', gone, counts.gone ?? 0),
  );
}

function pageList(name: string, pages: RunPage[], total: number): HTMLElement[] {
  if (pages.length === 0) return [];
  const items = pages.map(({ url, reason }) =>
    element('li', {}, element('span', {}, url), element('span', { class: 'note' }, reason)),
  );
  return [
    element('h3', {}, total > pages.length ? `${name} (the first ${pages.length})` : name),
    element('ul', { class: 'failures', 'aria-label': name, tabindex: '0' }, ...items),
  ];
}

function badge(status: Status): HTMLElement {
  return element('span', { class: `status ${status}` }, status);
}
