// Switches off the tests that expose a fault, so that the suite passes with it. No darn is involved.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { toolEnv, withCopy } = require('./copy.js');
const { filesIn, readJson, sha256 } = require('./projects.js');
const { Source, isFunction } = require('./source.js');

const MOST_ROUNDS = 12;
const LIMIT_MS = 20_000;

/** The titles of the tests that fail, or null if the run gives none to blame. */
const FAILURES = {
  mocha({ stdout }) {
    const start = stdout.indexOf('{\n  "stats"');
    const { failures } = start < 0 ? {} : JSON.parse(stdout.slice(start));
    return failures?.map(({ fullTitle }) => fullTitle);
  },
  // A throw ends the run, in the test that was announced last.
  tape({ stdout, status }) {
    const failed = new Set();
    let current;
    for (const line of stdout.split('\n')) {
      if (line.startsWith('1..')) return [...failed];
      if (line.startsWith('# ')) current = line.slice(2);
      if (line.startsWith('not ok') && !/# TODO/.test(line)) failed.add(current);
    }
    return status === null || current === undefined ? null : [...failed.add(current)];
  },
};

/** The files that switch off the tests with these titles. */
const SWITCHES = {
  mocha: (_, titles) => ({
    'test/0-off.js': `const off = new Set(${JSON.stringify(titles)});
beforeEach(function () { if (off.has(this.currentTest.fullTitle())) this.skip(); });\n`,
  }),
  tape({ tree }, titles) {
    const tests = filesIn(`${tree}/test`).filter((name) => name.endsWith('.js'));
    const emptied = tests.map((name) => {
      const source = new Source(`test/${name}`, fs.readFileSync(`${tree}/test/${name}`, 'utf8'));
      const bodies = source.nodes
        .filter((node) => isFunction(node) && node.slot === 'arguments' && node.params.length > 0)
        .filter(({ parent }) => isTitled(parent.arguments[0], titles));
      const edits = bodies
        .filter((inner) => !bodies.some(({ start, end }) => start < inner.start && inner.end < end))
        .map(({ body, params }) => ({ ...body, text: `{ ${params[0].name}.end(); }` }));
      return [source.file, source.edited(edits), edits.length];
    });
    return Object.fromEntries(emptied.filter(([, , count]) => count > 0));
  },
};

/** A title may be a sum, which its first string then stands for. */
function isTitled(node, titles) {
  if (node.type !== 'BinaryExpression') return titles.includes(node.value);
  const first = (sum) => (sum.left ? first(sum.left) : sum);
  return titles.some((title) => title.startsWith(first(node).value));
}

function findTitles(copy, { project, file, text }) {
  const [framework, ...args] = project.test;
  const flags = framework === 'mocha' ? ['--reporter=json'] : args;
  const env = { ...copy.user.env, ...toolEnv(copy) };
  const titles = [];
  copy.save(file, text);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const options = { cwd: copy.root, env, encoding: 'utf8', timeout: LIMIT_MS, maxBuffer: 1e9 };
    const failed = FAILURES[framework](spawnSync(framework, flags, options));
    if (failed?.length === 0) return titles;
    if (!failed || failed.every((title) => titles.includes(title))) break;
    titles.push(...failed);
    for (const entry of Object.entries(SWITCHES[framework](project, titles))) copy.save(...entry);
  }
  return null;
}

/**
 * `{off, files}` for a fault: how many tests expose it, and the files in which they are switched
 * off. Null if that does not make the suite pass, as when a module no longer loads.
 */
async function hide(fault) {
  const { project } = fault;
  const memo = `${project.tree}.exposure.json`;
  const key = sha256(`${fault.file}\0${fault.text}`);
  if (!(key in readJson(memo))) {
    const titles = await withCopy(project, { commit: false }, (copy) => findTitles(copy, fault));
    fs.writeFileSync(memo, JSON.stringify({ ...readJson(memo), [key]: titles }));
  }
  const titles = readJson(memo)[key];
  return titles && { off: titles.length, files: SWITCHES[project.test[0]](project, titles) };
}

module.exports = { hide };
