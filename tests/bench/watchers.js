// From a save to a confirmed fix, against the framework's own watch mode rerunning the same save.
'use strict';

const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { within } = require('../e2e/harness.js');
const { hasFix, timeFix, toolEnv, watch, withCopy } = require('./lib/copy.js');
const { median, quiet } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { atMost, number, progress, table } = require('./lib/report.js');

const MISSED_MS = 15_000;

/**
 * A slip is a file, some text in it and the slipped text. The first only warms up both sides. None
 * may make a test call `process.exit`, which ends Jest's watch mode.
 */
const FRAMEWORKS = [
  {
    name: 'commander',
    command: ['jest', '--watch', '--coverage=false'],
    finished: /Ran all test suites|No tests found/,
    slips: [
      ['lib/help.js', 'commandList.length > 0', 'commandList.length < 0'],
      [
        'lib/command.js',
        'this.args.length > this._args.length',
        'this.args.length >= this._args.length',
      ],
      ['lib/suggestSimilar.js', 'distance < bestDistance', 'distance > bestDistance'],
      ['lib/help.js', 'argumentList.length > 0', 'argumentList.length > 1'],
      ['lib/option.js', 'this.hidden = !!hide', 'this.hidden = !hide'],
      ['lib/argument.js', 'this._name.slice(0, -3)', 'this._name.slice(0, -2)'],
    ],
  },
  {
    name: 'zod',
    command: ['vitest', '--watch'],
    finished: /(Waiting|Watching) for file changes/,
    slips: [
      ['src/v3/types.ts', 'size > def.maxSize.value', 'size >= def.maxSize.value'],
      ['src/v3/types.ts', 'length > def.maxLength.value', 'length >= def.maxLength.value'],
      ['src/v3/types.ts', 'size < def.minSize.value', 'size <= def.minSize.value'],
      ['src/v3/types.ts', '!rest && ctx.data.length', '!rest || ctx.data.length'],
      ['src/v3/types.ts', 'length < def.minLength.value', 'length < def.maxLength.value'],
      [
        'src/v3/helpers/util.ts',
        'ZodParsedType.nan : ZodParsedType.number',
        'ZodParsedType.null : ZodParsedType.number',
      ],
    ],
  },
];

/** Makes each slip from green, with `side`'s `save` and `time`. Returns all but the first. */
async function eachSlip(copy, slips, side) {
  const results = [];
  for (const [file, before, after] of slips) {
    const green = copy.read(file);
    assert.equal(green.split(before).length, 2, `${file} should hold ${before} once`);
    results.push(await side.time(file, green.split(before).join(after)));
    progress(`  ${side.name}, ${after}: ${number(results.at(-1).ms, 'ms')}`);
    if (results.length < slips.length) await side.save(file, green);
  }
  return results.slice(1);
}

async function underDarn(copy, slips) {
  const daemon = await watch(copy);
  const rest = async () => assert.equal((await daemon.rest()).state, 'green');
  await rest();
  return eachSlip(copy, slips, {
    name: 'darn',
    save: (file, text) => (copy.save(file, text), rest()),
    time: (file, text) =>
      timeFix(
        () => copy.save(file, text),
        () => daemon.next(hasFix),
      ),
  });
}

async function underWatchMode(copy, slips, { command: [name, ...args], finished }) {
  const options = { cwd: copy.root, env: { ...toolEnv(copy), NO_COLOR: '1' } };
  const child = copy.user.spawn(copy.path(`node_modules/.bin/${name}`), args, options);
  let output = '';
  let notify = () => {};
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      output += text;
      notify();
    });
  }
  /** What the current run printed, once it has finished. */
  const run = async () => {
    while (!finished.test(output)) await within(new Promise((go) => (notify = go)), name);
    return output;
  };

  /** A watch mode now and then misses a save, which is then made again and timed afresh. */
  const save = async (file, text) => {
    output = '';
    const started = performance.now();
    copy.save(file, text);
    await Promise.race([new Promise((go) => (notify = go)), sleep(MISSED_MS, 0, { ref: false })]);
    if (output === '') return save(file, text);
    const printed = await run();
    const ms = performance.now() - started;
    await quiet(child.pid);
    return { ms, printed };
  };

  await run();
  await quiet(child.pid);
  const results = await eachSlip(copy, slips, {
    name,
    save,
    async time(file, text) {
      const { ms, printed } = await save(file, text);
      assert.match(printed, /\d+ failed/, `${name} should have seen the slip`);
      return { ms };
    },
  });
  child.kill();
  await child.finished;
  return results;
}

module.exports = async ({ quick }) => {
  const rows = [];
  const lines = [];
  for (const framework of FRAMEWORKS) {
    const { name, command } = framework;
    const slips = quick ? framework.slips.slice(0, 2) : framework.slips;
    const under = (side) => withCopy(project(name), {}, (copy) => side(copy, slips, framework));
    const ours = await under(underDarn);
    const theirs = await under(underWatchMode);
    rows.push({
      what: `Save to confirmed fix in ${name}, median`,
      figure: median(ours.map(({ ms }) => ms)),
      against: `\`${command[0]} --watch\``,
      baseline: median(theirs.map(({ ms }) => ms)),
      unit: 'ms',
      target: atMost(1),
    });
    for (const [i, [file, , after]] of slips.slice(1).entries()) {
      lines.push([`${name}/${file}`, `\`${after}\``, ours[i].ms, theirs[i].ms, ours[i].fix]);
    }
  }
  const heads = ['File', 'Slip', 'darn, ms', 'Watch mode, ms', 'First fix'];
  return { rows, notes: [table(heads, lines)] };
};
