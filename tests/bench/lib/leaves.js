// One-token slips in the leaf classes of a Java project: those that no other class of it mentions.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { plain, withCopy } = require('./copy.js');
const { MAIN, TESTS, classOf, codeOf, plainClassPath, sourcesIn } = require('./java.js');
const { readJson, sha256 } = require('./projects.js');
const { progress } = require('./report.js');

const SLIPS = { '<': '<=', '<=': '<', '>': '>=', '>=': '>', '==': '!=', '!=': '==' };
Object.assign(SLIPS, { '+': '-', '-': '+', '*': '/', '/': '*', '&&': '||', '||': '&&' });

/** The start of a statement in a method, up to its end or its body. */
const STATEMENT = /(?<=[;{]\s*\n) {8,}(?!super|this\(|case |else|catch|private|public)\w[^;{}]*/g;

const TEST_MS = 20_000;

function leavesOf({ tree }) {
  const read = (file) => [file, codeOf(fs.readFileSync(`${tree}/${file}`, 'latin1'))];
  const code = new Map(sourcesIn(tree, MAIN).map(read));
  const mentions = new Map();
  for (const text of code.values()) {
    for (const word of new Set(text.match(/\b[A-Z]\w+/g))) {
      mentions.set(word, (mentions.get(word) ?? 0) + 1);
    }
  }
  return [...code]
    .map(([file, text]) => ({
      file,
      code: text,
      test: file.replace(MAIN, TESTS).replace('.java', 'Test.java'),
    }))
    .filter(({ file }) => mentions.get(path.basename(file, '.java')) === 1)
    .filter(({ test }) => fs.existsSync(`${tree}/${test}`));
}

/** One slip in a leaf, and an edit at the same place that changes nothing. Null if it has no site. */
function slipIn({ tree }, { file, code, test }, seed) {
  const sites = [...code.matchAll(STATEMENT)].flatMap((statement) =>
    [...statement[0].matchAll(/(?<= )[-<>=!+*/&|]+(?= )/g)]
      .filter(([operator]) => operator in SLIPS)
      .map(({ 0: operator, index }) => ({ operator, at: statement.index + index, statement })),
  );
  const lot = sha256(`${seed} ${file}`);
  if (sites.length === 0) return null;

  const { operator, at, statement } = sites[parseInt(lot.slice(-8), 16) % sites.length];
  const text = fs.readFileSync(`${tree}/${file}`, 'latin1');
  const spliced = (start, length, added) =>
    Buffer.from(text.slice(0, start) + added + text.slice(start + length), 'latin1');
  return {
    lot,
    file,
    test,
    kind: `\`${operator}\` to \`${SLIPS[operator]}\``,
    line: text.slice(0, at).split('\n').length,
    original: spliced(0, 0, ''),
    text: spliced(at, operator.length, SLIPS[operator]),
    harmless: spliced(statement.index, 0, '{ int unused = 0; }'),
  };
}

/** Compiles a saved file alone, and runs a main class on it: `{ms, outcome}` for the two together. */
async function freshRun(copy, project, file, ...main) {
  const classes = copy.user.path('classes');
  const classpath = [classes, ...plainClassPath(project)].join(':');
  fs.rmSync(classes, { recursive: true, force: true });
  const built = await plain(copy, ['javac', '-nowarn', '-cp', classpath, '-d', classes, file]);
  if (built.outcome !== 'passed') return { outcome: 'broken' };
  const { ms, outcome } = await plain(copy, ['java', '-cp', classpath, ...main], TEST_MS);
  return { ms: built.ms + ms, outcome };
}

/** Slips that fail their class's own tests, each in another class. The outcomes are remembered. */
function drawSlips(project, { seed, count }) {
  const memory = `${project.tree}.outcomes.json`;
  const known = readJson(memory);
  const all = leavesOf(project).flatMap((leaf) => slipIn(project, leaf, seed) ?? []);

  return withCopy(project, { commit: false }, async (copy) => {
    const slips = [];
    for (const slip of all.sort((a, b) => (a.lot < b.lot ? -1 : 1))) {
      const key = sha256(slip.text);
      if (!known[key]) {
        copy.save(slip.file, slip.text);
        const main = ['org.junit.runner.JUnitCore', classOf(slip.test)];
        known[key] = (await freshRun(copy, project, slip.file, ...main)).outcome;
        copy.save(slip.file, slip.original);
        progress(`  seeding ${path.basename(slip.file)}: ${known[key]}`);
        fs.writeFileSync(memory, JSON.stringify(known));
      }
      if (known[key] === 'failed' && slips.push(slip) === count) break;
    }
    return slips;
  });
}

const placeOf = ({ kind, file, line }) => `${kind} at ${path.basename(file)}:${line}`;

module.exports = { drawSlips, freshRun, placeOf };
