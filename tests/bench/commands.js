// Every command, from the command line and from an editor, on a small and a large project in each
// language.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { BIN } = require('../e2e/harness.js');
const { withCopy } = require('./lib/copy.js');
const { MAIN, javaProject, testClassesOf } = require('./lib/java.js');
const { median } = require('./lib/measure.js');
const { project } = require('./lib/projects.js');
const { number, progress, table } = require('./lib/report.js');
const { tour } = require('./lib/tour.js');

const ANALYZER = path.resolve(BIN, '../share/darn/alloy/analyzer.jar');

/** Its plain run compiles the files that have changed, and tests in one JVM. */
function inJava(name) {
  const found = javaProject(name);
  const script = `classes=$TMPDIR/classes
    [ -d "$classes" ] || { mkdir "$classes" && touch -d @0 "$classes"; }
    find src -name '*.java' -newer "$classes" | xargs -r javac -encoding ISO-8859-1 -d "$classes"
    touch "$classes"
    java org.junit.runner.JUnitCore "$@"`;
  const classpath = ['../tmp/classes', ...found.resources, ...found.jars].join(':');
  const command = ['env', `CLASSPATH=${classpath}`, 'sh', '-ec', script, 'sh'];
  const conf = `${found.conf}encoding = ISO-8859-1\n[tests]\ninclude = **/*Test.java\n`;
  return { ...found, files: { 'darn.conf': conf }, test: [...command, ...testClassesOf(found)] };
}

/** One of the examples that come with the Analyzer. */
function inAlloy(folder) {
  return (name) => {
    const entry = `models/examples/${folder}/${name}.als`;
    const text = execFileSync('unzip', ['-p', ANALYZER, entry], { encoding: 'utf8' });
    const test = ['java', '-jar', ANALYZER, 'exec', '-q', '-o', '-', `${name}.als`];
    return { name, files: { [`${name}.als`]: text }, test, language: 'alloy' };
  };
}

/** A project's name, what sets it up, a function, an expression in that, and a slip there. */
const SITES = [
  ['bytes', project, 'index.js:format', 'mag >= map.mb', 'mag > map.mb'],
  ['express', project, 'lib/utils.js:compileTrust', 'i < val', 'i <= val'],
  [
    'commons-cli',
    inJava,
    `${MAIN}/org/apache/commons/cli/Util.java:stripLeadingHyphens`,
    'str.substring(2)',
    'str.substring(1)',
  ],
  [
    'commons-collections',
    inJava,
    `${MAIN}/org/apache/commons/collections4/ListUtils.java:isEqualList`,
    'list1.size() != list2.size()',
    'list1.size() == list2.size()',
  ],
  ['inflection', project, 'inflection.py:ordinal', 'number % 100', 'number % 10'],
  ['jinja', project, 'src/jinja2/filters.py:do_filesizeformat', 'bytes < base', 'bytes <= base'],
  ['cjson', project, 'cJSON.c:parse_hex4', 'h << 4', 'h << 3'],
  [
    'expat',
    project,
    'lib/xmltok.c:checkCharRefNumber',
    'latin1_encoding.type[result] == BT_NONXML',
    'latin1_encoding.type[result] != BT_NONXML',
  ],
  ['file_system', inAlloy('systems'), 'file_system.als', 'one contents.d', 'some contents.d'],
  [
    'com',
    inAlloy('case_studies'),
    'com.als',
    'c1.identity = c2.identity',
    'c1.identity != c2.identity',
  ],
];

const ratioOf = ({ ms, baseline }) => ms / baseline;

/** A row for each step and a column for each project. */
function overview(tours) {
  const all = tours.flatMap(({ steps }) => steps);
  const line = (what) => [
    what,
    all.find((step) => step.what === what).against,
    ...tours.map(({ steps }) => {
      const step = steps.find((other) => other.what === what);
      return step ? `${number(step.ms)} (${number(ratioOf(step))})` : '';
    }),
  ];
  const heads = ['Step: ms (ratio)', 'Baseline', ...tours.map(({ name }) => name)];
  return table(heads, [...new Set(all.map(({ what }) => what))].map(line));
}

/** The step with the median ratio, and the three with the worst. */
function rowsOf(tours) {
  const steps = tours
    .flatMap(({ name, steps }) => steps.map((step) => ({ ...step, name })))
    .sort((a, b) => ratioOf(b) - ratioOf(a));
  const row = (rank, { what, name, ms, against, baseline }) => ({
    what: `${rank}: ${what} in ${name}`,
    figure: ms,
    against,
    baseline,
    unit: 'ms',
  });
  const middle = median(steps.map(ratioOf));
  const typical = steps.find((step) => ratioOf(step) <= middle);
  return [
    row(`Median of ${steps.length}`, typical),
    ...steps.slice(0, 3).map((step) => row('Among the worst', step)),
  ];
}

module.exports = async ({ quick, project: only }) => {
  const chosen = SITES.filter(([name], n) => (only ? name === only : !quick || n % 2 === 0));
  assert.ok(chosen.length > 0, `the projects are ${SITES.map(([name]) => name).join(', ')}`);
  const tours = [];
  for (const [name, setUp, target, right, wrong] of chosen) {
    progress(`  ${name}`);
    const found = setUp(name);
    const site = { ...found, target, file: target.split(':')[0], right, wrong };
    const steps = await withCopy(found, { files: found.files }, (copy) => tour(copy, site));
    tours.push({ name, steps });
  }
  return { rows: rowsOf(tours), notes: [overview(tours)] };
};
