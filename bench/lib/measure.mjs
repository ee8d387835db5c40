import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 500;
const TICKS_PER_SECOND = 100;

function read(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return ''; // The process has just ended, or this is not Linux.
  }
}

function statOf(pid) {
  const fields = read(`/proc/${pid}/stat`).replace(/.*\) /s, '').split(' ').map(Number);
  return { parent: fields[1], ticks: fields[11] + fields[12] || 0, childTicks: fields[13] + fields[14] || 0 };
}

function treeOf(root) {
  const pids = process.platform === 'linux' ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  const stats = pids.map((pid) => ({ pid: Number(pid), ...statOf(pid) }));
  const below = (pid) => stats.filter(({ parent }) => parent === pid).flatMap((stat) => [stat, ...below(stat.pid)]);
  return [...stats.filter(({ pid }) => pid === root), ...below(root)];
}

function megabytes(pid, file, field) {
  return Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(read(`/proc/${pid}/${file}`))?.[1] ?? 0) / 1024;
}

/**
 * Runs a Node script from start to exit. CPU time and memory (proportional set size) are those of its whole process
 * tree, sampled from /proc. `onSample` gets the tree's memory, and `onOutput` what the script prints on stderr.
 */
export async function measure(args, { cwd, env, onSample, onOutput } = {}) {
  const startedAt = performance.now();
  const ticksBefore = statOf(process.pid).childTicks;
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => {
    output.stderr = (output.stderr + text).slice(-4000);
    onOutput?.(text);
  });

  const ticksByPid = new Map();
  const roles = new Map();
  const peak = { treeMb: 0, nodeMb: 0 };
  const sampler = setInterval(() => {
    const tree = treeOf(child.pid);
    for (const { pid, ticks } of tree) {
      ticksByPid.set(pid, ticks);
      if (!roles.has(pid))
        roles.set(
          pid,
          pid === child.pid ? 'node' : (/--type=(\w+)/.exec(read(`/proc/${pid}/cmdline`))?.[1] ?? 'browser'),
        );
    }
    const treeMb = tree.reduce((sum, { pid }) => sum + megabytes(pid, 'smaps_rollup', 'Pss'), 0);
    peak.treeMb = Math.max(peak.treeMb, treeMb);
    peak.nodeMb = Math.max(peak.nodeMb, megabytes(child.pid, 'status', 'VmHWM'));
    onSample?.(treeMb);
  }, SAMPLE_MS);

  const [code] = await once(child, 'close');
  const seconds = (performance.now() - startedAt) / 1000;
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}:\n${output.stderr}`);
  // Sampling misses a process's last moments, and the kernel's sum misses processes that nobody waited for.
  const ticks = Math.max(
    statOf(process.pid).childTicks - ticksBefore,
    [...ticksByPid.values()].reduce((a, b) => a + b, 0),
  );
  const cpuByRole = {};
  for (const [pid, role] of roles) cpuByRole[role] = (cpuByRole[role] ?? 0) + ticksByPid.get(pid) / TICKS_PER_SECOND;
  return { seconds, cpuSeconds: ticks / TICKS_PER_SECOND, cpuByRole, ...peak, stdout: output.stdout };
}
