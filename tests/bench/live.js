// From a save to a confirmed fix, in one file of code and tests that has never been green.
'use strict';

const { hasFix, plainMs, timeFix, watch, withCopy } = require('./lib/copy.js');
const { drawFaults, placeOf } = require('./lib/faults.js');
const { median } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { atMost, number, progress, table } = require('./lib/report.js');
const { SLIPS } = require('./lib/slips.js');

const ROUTES = {
  socket: (_copy, daemon) => daemon.next(hasFix),
  CLI: (copy) => copy.json('status', '--wait=fix'),
};

/** Goes from each slip straight to the next, and takes the routes in turn. */
async function measure(copy, slips) {
  const daemon = await watch(copy);
  const routes = Object.keys(ROUTES);
  const saves = [];
  await daemon.rest();
  for (const [index, slip] of slips.entries()) {
    // The kinds take turns too, so each round of them starts with the other route.
    const round = Math.floor(index / Object.keys(SLIPS).length);
    const route = routes[(index + round) % routes.length];
    const save = () => copy.save(slip.file, slip.text);
    const { ms, fix } = await timeFix(save, () => ROUTES[route](copy, daemon));
    await daemon.rest();
    const mochaMs = await plainMs(copy, ['mocha', slip.file], 'failed');
    progress(`  ${placeOf(slip)}: ${number(ms, 'ms')}`);
    saves.push({ slip, route, ms, mochaMs, fix });
  }
  return saves;
}

module.exports = async ({ quick, seed }) => {
  const single = project('single');
  // Plain Mocha has no time to compare with on a slip that hangs it.
  const wanted = ({ outcome }) => outcome === 'failed';
  const [first, ...slips] = await drawFaults(single, SLIPS, {
    seed,
    count: quick ? 5 : 41,
    wanted,
  });
  const files = { [first.file]: first.text };
  // A commit would give darn an earlier version to undo towards.
  const saves = await withCopy(single, { files, commit: false }, (copy) => measure(copy, slips));

  const rows = Object.keys(ROUTES).map((route) => ({
    what: `Save to confirmed fix through the ${route}, median`,
    figure: median(saves.filter((save) => save.route === route).map(({ ms }) => ms)),
    against: 'plain `mocha`',
    baseline: median(saves.map(({ mochaMs }) => mochaMs)),
    unit: 'ms',
    target: atMost(0.4),
  }));
  const lines = saves.map((s) => [placeOf(s.slip), s.route, s.ms, s.mochaMs, s.fix]);
  return { rows, notes: [table(['Slip', 'Through', 'darn, ms', 'Mocha, ms', 'First fix'], lines)] };
};
