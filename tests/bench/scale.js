// What size costs: many files, many tests and much code, and a checkout that changes it all.
'use strict';

const assert = require('node:assert/strict');
const { hasFix, timeFix, watch } = require('./lib/copy.js');
const { bystander, each, slip, touch, withGenerated } = require('./lib/generated.js');
const { inTurn, median, quiet, timed } = require('./lib/measure.js');
const { atMost, number, progress } = require('./lib/report.js');

const SAVES = 15;
const RESTARTS = 5;

const isGreen = ({ state }) => state === 'green';

async function saveMs(copy, daemon) {
  const times = await inTurn(SAVES, async (n) => {
    await daemon.rest();
    const { ms, value } = await timed(() => (touch(copy, n), daemon.next(isGreen)));
    assert.equal(value.tests.ran, 1);
    return ms;
  });
  return median(times);
}

async function restartMs(copy) {
  await copy.user.stop();
  const { ms, value } = await timed(() => copy.json('status', '--wait=tests'));
  assert.deepEqual([value.state, value.tests.ran], ['green', 0]);
  return ms;
}

const amongFiles = (others) =>
  withGenerated({ modules: 10, others }, async (copy) => {
    const save = await saveMs(copy, await watch(copy));
    const restart = median(await inTurn(RESTARTS, () => restartMs(copy)));
    await quiet((await copy.user.connect()).pid);
    const gits = await inTurn(RESTARTS, () => timed(() => copy.git('status', '--porcelain')));
    progress(`  ${others} files: save ${number(save, 'ms')}, restart ${number(restart, 'ms')}`);
    return { save, restart, git: median(gits.map(({ ms }) => ms)) };
  });

const withModules = (modules) =>
  withGenerated({ modules }, async (copy) => {
    const { ms: cold } = await timed(
      async () => (await copy.json('watch'), copy.json('status', '--wait=tests')),
    );
    const daemon = await watch(copy);
    const save = await saveMs(copy, daemon);
    const fixes = await inTurn(RESTARTS, async (n) => {
      await daemon.rest();
      const { ms } = await timeFix(
        () => slip(copy, n),
        () => daemon.next(hasFix),
      );
      touch(copy, n);
      return ms;
    });
    const fix = median(fixes);
    progress(`  ${modules} modules: ${[cold, save, fix].map((ms) => number(ms, 'ms')).join(', ')}`);
    return { cold, save, fix };
  });

/** How many verdicts a switch to another branch leads to. */
const checkoutRuns = (others) =>
  withGenerated({ modules: 10, others }, async (copy) => {
    copy.git('checkout', '-b', 'changed');
    for (const [file, text] of each(others, (n) => bystander(n, 1))) copy.save(file, text);
    copy.git('-c', 'gc.auto=0', 'commit', '--all', '--quiet', '--message=Change');
    const daemon = await watch(copy);
    const before = await daemon.rest();
    copy.git('checkout', '-');
    return (await daemon.rest()).generation - before.generation;
  });

module.exports = async ({ quick }) => {
  const [few, many, changed, modules] = quick ? [100, 4000, 400, 10] : [1000, 100_000, 10_000, 100];
  const small = await amongFiles(few);
  const large = await amongFiles(many);
  const less = await withModules(modules);
  const more = await withModules(10 * modules);
  const tenfold = (what, key) => ({
    what: `${what}, with ${number(100 * modules)} functions and tests`,
    figure: more[key],
    against: 'a tenth of them',
    baseline: less[key],
    unit: 'ms',
    target: atMost(10),
  });
  const rows = [
    {
      what: `Restart to verdict among ${number(many)} files`,
      figure: large.restart,
      against: '`git status`',
      baseline: large.git,
      unit: 'ms',
      target: atMost(3),
    },
    {
      what: `Save to verdict among ${number(many)} files`,
      figure: large.save,
      against: `among ${number(few)}`,
      baseline: small.save,
      unit: 'ms',
      target: atMost(1.5),
    },
    tenfold('First verdict', 'cold'),
    tenfold('Save to verdict', 'save'),
    tenfold('Save to fix', 'fix'),
    {
      what: `Runs begun by a checkout of ${number(changed)} files`,
      figure: await checkoutRuns(changed),
      against: 'one save',
      baseline: 1,
      target: atMost(1),
    },
  ];
  return { rows, notes: [] };
};
