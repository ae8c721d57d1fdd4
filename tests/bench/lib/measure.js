// Clocks, medians, and waiting for a fair start.
'use strict';

const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

/** Longer than any pause between a file's change and the work that it causes. */
const QUIET_MS = 300;
const MOST_WINDOWS = 400;
const SAMPLE_MS = 25;
const TICKS_A_SECOND = 100;

const sum = (values) => values.reduce((total, value) => total + value, 0);

function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

const p99 = (values) => [...values].sort((a, b) => a - b)[Math.ceil(values.length * 0.99) - 1];

/** The results of `work` for 0 to `count` - 1, one after the other. */
async function inTurn(count, work) {
  const results = [];
  while (results.length < count) results.push(await work(results.length));
  return results;
}

/** `{ms, value}` of an async function. */
async function timed(work) {
  const started = performance.now();
  const value = await work();
  return { ms: performance.now() - started, value };
}

/** Every process, from the fields that follow its name in proc_pid_stat(5). */
function processes() {
  const read = (pid) => {
    try {
      const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      const [parent, user, system] = [1, 11, 12].map((index) => Number(fields[index]));
      return [{ pid, parent, busy: 'RD'.includes(fields[0]), ticks: user + system }];
    } catch {
      return []; // It has just exited.
    }
  };
  return fs.readdirSync('/proc').map(Number).filter(Number.isInteger).flatMap(read);
}

function family(pid) {
  const all = processes();
  const members = all.filter((member) => member.pid === pid);
  for (const { pid } of members) members.push(...all.filter(({ parent }) => parent === pid));
  return members;
}

/**
 * Waits until a process and all its descendants have stopped using the CPU. Neither darnd nor a
 * framework's watch mode announces that it has finished warming up, and this is fair to both.
 */
async function quiet(pid) {
  let before;
  for (let windows = 0; windows < MOST_WINDOWS; windows++) {
    const members = family(pid);
    const ticks = sum(members.map((member) => member.ticks));
    // A timer that fires in an idle process can cost a tick.
    if (Math.abs(ticks - before) <= 1 && !members.some((member) => member.busy)) return;
    before = ticks;
    await sleep(QUIET_MS);
  }
  throw new Error(`process ${pid} never came to rest`);
}

/**
 * `{seconds, value}` of an async function: all the CPU time that a process and its descendants have
 * used by its end. It is sampled, since nobody is told what a killed process had used.
 */
async function metered(pid, work) {
  const ticks = new Map();
  const sample = () => family(pid).forEach((member) => ticks.set(member.pid, member.ticks));
  const timer = setInterval(sample, SAMPLE_MS);
  const value = await work().finally(() => clearInterval(timer));
  sample();
  return { seconds: sum([...ticks.values()]) / TICKS_A_SECOND, value };
}

module.exports = { family, inTurn, metered, median, p99, quiet, sum, timed };
