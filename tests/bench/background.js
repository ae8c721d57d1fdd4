// What it costs to keep the daemon: at rest, after a long day, and with many folders and clients.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { hasFix, timeFix, watch, withCopy } = require('./lib/copy.js');
const { each, slip, touch, withGenerated } = require('./lib/generated.js');
const { family, inTurn, median, p99, quiet, sum, timed } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { atMost, progress, under } = require('./lib/report.js');

const isGreen = ({ state }) => state === 'green';

/** The sum of the fields of a status file of proc(5) whose names match. */
function field(path, name) {
  const lines = fs.readFileSync(path, 'utf8').matchAll(new RegExp(`^${name}:\\s+(\\d+)`, 'gm'));
  return sum([...lines].map(([, value]) => Number(value)));
}

const megabytes = (pid) => field(`/proc/${pid}/status`, 'VmRSS') / 1024;

const wakeUps = (pid) =>
  sum(
    family(pid)
      .flatMap(({ pid }) =>
        fs.readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`),
      )
      .map((task) => field(`${task}/status`, '\\w*voluntary_ctxt_switches')),
  );

const atRest = (seconds) =>
  withCopy(project('markdown-it'), {}, async (copy) => {
    const daemon = await watch(copy);
    await daemon.rest();
    copy.edit('lib/rules_block/fence.js', 'len < 3', 'len < 4');
    await daemon.next(hasFix);
    await copy.json('apply');
    await daemon.rest();
    // A thread that GLib has no more work for ends after 15 s.
    await sleep(16_000);
    const before = wakeUps(daemon.pid);
    await sleep(seconds * 1000);
    return { wakeUps: wakeUps(daemon.pid) - before, megabytes: megabytes(daemon.pid) };
  });

const afterSaves = (saves) =>
  withGenerated({ modules: 10 }, async (copy) => {
    const daemon = await watch(copy);
    const cache = `${copy.user.env.XDG_CACHE_HOME}/darn`;
    const sizes = () =>
      fs
        .readdirSync(cache, { recursive: true })
        .map((name) => fs.lstatSync(`${cache}/${name}`).size);
    await daemon.rest();
    return inTurn(2, async (half) => {
      await inTurn(saves / 2, async (step) => {
        const n = (half * saves) / 2 + step;
        (n % 50 === 25 ? slip : touch)(copy, n);
        await copy.json('status', n % 50 === 25 ? '--wait=fix' : '--wait=tests');
      });
      await daemon.rest();
      progress(`  ${((half + 1) * saves) / 2} saves`);
      return {
        megabytes: megabytes(daemon.pid),
        descriptors: fs.readdirSync(`/proc/${daemon.pid}/fd`).length,
        cache: sum(sizes()) / 2 ** 20,
      };
    });
  });

/** Saves a slip in each workspace, and at once a last one. Times that, and the slowest of all. */
const amongWorkspaces = (count) =>
  withGenerated({ modules: 10 }, async (copy) => {
    const others = each(count - 1, () => copy.user.workspace({}, { packages: false }));
    for (const other of others) {
      fs.cpSync(copy.root, other.root, { recursive: true, verbatimSymlinks: true });
    }
    const all = await inTurn(count, async (n) => {
      const workspace = others[n] ?? copy;
      const daemon = await watch(workspace);
      await daemon.rest();
      return { workspace, daemon };
    });
    const fixMs = async ({ workspace, daemon }, n) =>
      (
        await timeFix(
          () => slip(workspace, n),
          () => daemon.next(hasFix),
        )
      ).ms;
    const mend = async ({ workspace, daemon }, n) => {
      await daemon.rest();
      touch(workspace, n);
      await daemon.next(isGreen);
      await daemon.rest();
    };
    const alone = await inTurn(5, async (n) => [await fixMs(all[n], 0), await mend(all[n], 0)][0]);
    const earlier = all.slice(0, -1).map((one) => fixMs(one, 1));
    await sleep(100);
    const times = await Promise.all([fixMs(all.at(-1), 1), ...earlier]);
    return { alone: median(alone), latest: times[0], slowest: Math.max(...times) };
  });

/** Half of the clients subscribe and never read, while saves go on. */
const amongClients = (count, polls) =>
  withGenerated({ modules: 10 }, async (copy) => {
    const daemon = await watch(copy);
    const poller = await copy.user.connect();
    const poll = async (n) => {
      if (n % 100 === 0) touch(copy, n);
      await sleep(1);
      return (await timed(() => poller.call('status', { dir: copy.root }))).ms;
    };
    await daemon.rest();
    const alone = p99(await inTurn(polls, poll));
    await inTurn(count - 1, async (n) => {
      const client = await copy.user.connect();
      if (n % 2 === 1) return;
      await client.call('subscribe', { dir: copy.root });
      client.socket.pause();
    });
    await quiet(daemon.pid);
    const crowded = p99(await inTurn(polls, poll));
    assert.equal((await daemon.rest()).state, 'green');
    return { alone, crowded };
  });

module.exports = async ({ quick }) => {
  const [seconds, saves, workspaces, clients] = quick ? [2, 100, 6, 20] : [20, 2000, 20, 500];
  const rest = await atRest(seconds);
  const [midway, end] = await afterSaves(saves);
  const shared = await amongWorkspaces(workspaces);
  const polls = await amongClients(clients, saves);
  const growth = (what, key, unit) => ({
    what: `${what} after ${saves} saves`,
    figure: end[key],
    against: 'after half',
    baseline: midway[key],
    unit,
    target: atMost(1.1),
  });
  const crowd = (what, figure, target) => ({
    what: `Save to fix with ${workspaces} workspaces busy: ${what}`,
    figure,
    against: 'one alone',
    baseline: shared.alone,
    unit: 'ms',
    target,
  });
  const rows = [
    {
      what: `Wake-ups in ${seconds} s of rest`,
      figure: rest.wakeUps,
      against: 'one a second',
      baseline: seconds,
      target: under(1, 'wake-up'),
    },
    {
      what: 'Resident memory at rest, with markdown-it',
      figure: rest.megabytes,
      against: 'the limit',
      baseline: 30,
      unit: 'MB',
      target: atMost(1),
    },
    growth('Resident memory', 'megabytes', 'MB'),
    growth('Descriptors', 'descriptors'),
    growth('Cache', 'cache', 'MB'),
    crowd('the latest save', shared.latest, atMost(3)),
    crowd('the slowest', shared.slowest, atMost(2 * workspaces)),
    {
      what: `Status among ${clients} clients, p99`,
      figure: polls.crowded,
      against: 'one client',
      baseline: polls.alone,
      unit: 'ms',
      target: under(5, 'ms'),
    },
  ];
  return { rows, notes: [] };
};
