// How long a user waits for coverage, a graph, and the tests for one branch, in a watched folder.
'use strict';

const { unrun } = require('./lib/c8.js');
const { plainMs, watch, withCopy } = require('./lib/copy.js');
const { median, timed } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { progress } = require('./lib/report.js');

const BRANCHES = 8;

async function measure(copy, library, count) {
  const suite = await plainMs(copy, library.test, 'passed');
  const c8 = (await timed(() => unrun(copy, library))).ms;
  const daemon = await watch(copy);
  await daemon.rest();

  const { ms: coverage, value } = await timed(() => copy.json('coverage', library.code));
  const missed = value.files.flatMap(({ branches }) => branches.filter(({ covered }) => !covered));
  const samples = [];
  for (let i = 0; i <= count; i++) {
    const { target } = missed[Math.floor((i * missed.length) / (count + 1))];
    await daemon.rest();
    const graph = await timed(() => copy.json('cfg', target));
    const first = await timed(() => copy.json('amplify', target));
    const again = await timed(() => copy.json('amplify', target));
    const found = first.value.tests.length > 0;
    samples.push({ graph: graph.ms, first: first.ms, again: again.ms, found });
  }
  return { suite, c8, coverage, samples: samples.slice(1) };
}

module.exports = async ({ quick }) => {
  const rows = [];
  for (const name of quick ? ['qs'] : ['js-yaml', 'qs']) {
    progress(`  ${name}`);
    const library = project(name);
    const { suite, c8, coverage, samples } = await withCopy(library, {}, (copy) =>
      measure(copy, library, quick ? 2 : BRANCHES),
    );
    const found = samples.filter((sample) => sample.found);
    const middle = (some, member) => median(some.map((sample) => sample[member]));
    const row = (what, figure, against, baseline) =>
      rows.push({ what: `${what}, in ${name}`, figure, against, baseline, unit: 'ms' });
    row('`coverage`', coverage, 'the suite under c8', c8);
    row('`cfg`', middle(samples, 'graph'), 'the suite under c8', c8);
    row(
      `\`amplify\` for one branch (${found.length} of ${samples.length} reached)`,
      middle(found, 'first'),
      'the suite',
      suite,
    );
    row('The same request again', middle(samples, 'again'), 'the suite', suite);
  }
  return { rows, notes: [] };
};
