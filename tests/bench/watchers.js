// From a save to a confirmed fix, against the framework's own watch mode rerunning the same save.
'use strict';

const assert = require('node:assert/strict');
const { within } = require('../e2e/harness.js');
const { hasFix, timeFix, toolEnv, watch, withCopy } = require('./lib/copy.js');
const { median, quiet, timed } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { atMost, number, progress, table } = require('./lib/report.js');

/** A slip is a file, some text in it and the slipped text. The first only warms up both sides. */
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
      ['lib/option.js', 'this.mandatory = !!mandatory', 'this.mandatory = !mandatory'],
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

/** Makes each slip from green, with `side`'s `rest()` and `time(save)`. Returns all but the first. */
async function eachSlip(copy, slips, side) {
  const results = [];
  for (const [file, before, after] of slips) {
    await side.rest();
    const green = copy.read(file);
    results.push(await side.time(() => copy.edit(file, before, after)));
    progress(`  ${side.name}, ${after}: ${number(results.at(-1).ms, 'ms')}`);
    if (results.length < slips.length) copy.save(file, green);
  }
  return results.slice(1);
}

async function underDarn(copy, slips) {
  const daemon = await watch(copy);
  return eachSlip(copy, slips, {
    name: 'darn',
    rest: async () => assert.equal((await daemon.rest()).state, 'green'),
    time: (save) => timeFix(save, () => daemon.next(hasFix)),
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

  const results = await eachSlip(copy, slips, {
    name,
    rest: () => run().then(() => quiet(child.pid)),
    async time(save) {
      output = '';
      const { ms, value: printed } = await timed(() => (save(), run()));
      assert.match(printed, /\d+ failed/, `${name} should have seen the slip`);
      await quiet(child.pid);
      output = '';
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
