import '../theme.css';
import './jobs.css';
import { byId, onPress, render } from '../dom.ts';
import { offerSignOut } from '../sign-out.ts';
import { fetchBoard, post } from './api.ts';
import { jobList, jobView } from './views.ts';

const POLL_MS = { busy: 1000, idle: 4000 };

let timer: number | undefined;
let latest = 0;
/** The error of the last action, shown until the user's next one. A connection error clears with the next response. */
let refusal = '';

async function refresh(): Promise<void> {
  clearTimeout(timer);
  const turn = ++latest;
  const query = new URLSearchParams(location.search);
  const board = await fetchBoard({ job: query.get('job') ?? undefined, run: query.get('run') ?? undefined }).catch(
    (error: Error) => error,
  );
  if (turn !== latest) return;

  const problem = board instanceof Error ? board.message : refusal;
  render(byId('problem'), problem);
  byId('problem').hidden = problem === '';
  let isBusy = false;
  if (!(board instanceof Error)) {
    const isEmpty = board.jobs.length === 0 && !query.has('job');
    byId('empty').hidden = !isEmpty;
    byId('board').hidden = isEmpty;
    render(byId('jobs'), jobList(board));
    render(byId('job'), ...jobView(board));
    // Pins the job in the URL, or a job that is posted meanwhile would replace it under the user's pointer.
    if (board.job && board.job.id !== query.get('job')) history.replaceState(null, '', `?job=${board.job.id}`);
    isBusy = board.jobs.some(({ last_run }) => last_run?.status === 'running' || last_run?.status === 'queued');
  }
  if (!document.hidden) timer = setTimeout(() => void refresh(), isBusy ? POLL_MS.busy : POLL_MS.idle);
}

const posting = new Set<string>();

async function act(path: string): Promise<void> {
  if (posting.has(path)) return;
  posting.add(path);
  try {
    const run = await post(path);
    // A pause or a stop takes a moment, in which the user may have moved on.
    if (path.endsWith('/runs')) history.replaceState(null, '', `?job=${run.job_id}&run=${run.id}`);
    refusal = '';
  } catch (error) {
    refusal = (error as Error).message;
  }
  posting.delete(path);
  await refresh();
}

// By the second click of a double one, the answer to the first may be there, and with it another button in that place.
onPress(byId('job'), 'post', (path, { detail: clicks }) => clicks <= 1 && void act(path));
byId('board').addEventListener('click', (event) => {
  const address = (event.target as Element).closest('[data-choose]')?.getAttribute('data-choose');
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, '', address);
  refusal = '';
  void refresh();
});
addEventListener('popstate', () => void refresh());
document.addEventListener('visibilitychange', () => void refresh());

void refresh();

const authorization = (await offerSignOut()) ? ' -H "Authorization: Bearer $RENDER_CRAWL_TOKEN"' : '';
byId('example').textContent = `curl '${location.origin}/v1/jobs?create_run=true'${authorization} --json '{
  "name": "docs",
  "config": { "seeds": [{ "kind": "static_list", "params": { "urls": ["https://example.com"] } }] }
}'`;
