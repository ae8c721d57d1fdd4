// Draws faults that a project's own tests detect. The same seed gives the same faults in the same
// order, and a smaller count gives the first of them.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { plain, plainMs, withCopy } = require('./copy.js');
const { filesIn, languageOf, readJson, sha256 } = require('./projects.js');
const { progress } = require('./report.js');

/** A run has hung once it takes this many times as long as the green one. */
const PATIENCE = 10;

/** Says how the tests end with some text in a file, and remembers it beside the cached project. */
class Judge {
  constructor(project, copy) {
    this.project = project;
    this.copy = copy;
    this.file = `${project.tree}.outcomes.json`;
    this.known = readJson(this.file);
  }

  async outcome(source, text) {
    const key = sha256(`${source.file}\0${text}`);
    if (this.known[key]) return this.known[key];

    const { copy, project } = this;
    this.limitMs ??= PATIENCE * (await plainMs(copy, project.test, 'passed'));
    copy.save(source.file, text);
    const compiles =
      !project.compiles || (await plain(copy, project.compiles)).outcome === 'passed';
    this.known[key] = compiles
      ? (await plain(copy, project.test, this.limitMs)).outcome
      : 'invalid';
    // A fault may have made the tests write over their own fixtures.
    copy.git('checkout', '--quiet', '--', '.');
    progress(`  seeding ${project.name}, ${source.file}: ${this.known[key]}`);
    fs.writeFileSync(`${this.file}.part`, JSON.stringify(this.known));
    fs.renameSync(`${this.file}.part`, this.file);
    return this.known[key];
  }

  /** The outcome, or null unless the tests would fail with any one of these edits left. */
  async detects(source, edits, independent) {
    const { shapeOf } = languageOf(this.project);
    const text = source.edited(edits);
    if ([null, shapeOf(source.text)].includes(shapeOf(text))) return null;
    for (const edit of independent ? edits : []) {
      if ((await this.outcome(source, source.edited([edit]))) === 'passed') return null;
    }
    const outcome = await this.outcome(source, text);
    return ['passed', 'invalid'].includes(outcome) ? null : outcome;
  }
}

function sourcesOf(project) {
  const { tree, code } = project;
  const { extension, Source } = languageOf(project);
  const inFolder = () => filesIn(path.join(tree, code)).map((name) => path.join(code, name));
  return (Array.isArray(code) ? code : inFolder())
    .filter(
      (file) =>
        [extension].flat().some((ending) => file.endsWith(ending)) && !project.spared?.test(file),
    )
    .map((file) => new Source(file, fs.readFileSync(path.join(tree, file), 'utf8')));
}

/** Every node where a kind applies, shuffled, each with one of its ways of going wrong. */
function sitesOf(sources, kind, waysOf, seed) {
  const sites = sources.flatMap((source) =>
    source.nodes.flatMap((node, index) => {
      const ways = waysOf(node, source);
      if (ways.length === 0) return [];
      const lot = sha256([seed, kind, source.file, index].join());
      return [{ lot, source, edits: ways[parseInt(lot.slice(-8), 16) % ways.length] }];
    }),
  );
  return sites.sort((a, b) => (a.lot < b.lot ? -1 : 1));
}

/** Kinds whose edits are faults each, so that no fix of one edit alone is enough. */
const INDEPENDENT = ['twin slips', 'two slips'];

function editOf(project, kind, source, edits) {
  const { file, text: original } = source;
  const line = original.slice(0, edits[0].end).split('\n').length;
  return { project, kind, file, line, original, text: source.edited(edits) };
}

async function* detected(judge, sources, kind, waysOf, seed) {
  for (const { source, edits } of sitesOf(sources, kind, waysOf, seed)) {
    const outcome = await judge.detects(source, edits, INDEPENDENT.includes(kind));
    if (outcome) yield { ...editOf(judge.project, kind, source, edits), outcome };
  }
}

/** Like `drawFaults`, for kinds of edit that no test need detect. */
function editsOf(project, kinds, { seed, count }) {
  const sources = sourcesOf(project);
  const drawn = Object.entries(kinds).flatMap(([kind, waysOf]) =>
    sitesOf(sources, kind, waysOf, seed)
      .slice(0, count)
      .map(({ lot, source, edits }, turn) => ({
        ...editOf(project, kind, source, edits),
        order: `${`${turn}`.padStart(6)}${lot}`,
      })),
  );
  return drawn.sort((a, b) => (a.order < b.order ? -1 : 1)).slice(0, count);
}

/**
 * Up to `count` faults, taking the kinds in turn and passing over one that has run out. A fault is
 * `{project, kind, file, line, original, text, outcome}`, the last as `plain` gives it.
 */
function drawFaults(project, kinds, { seed, count, wanted = () => true }) {
  return withCopy(project, {}, async (copy) => {
    const judge = new Judge(project, copy);
    const sources = sourcesOf(project);
    const turns = Object.entries(kinds).map((kind) => detected(judge, sources, ...kind, seed));
    const faults = [];
    while (faults.length < count && turns.length > 0) {
      const turn = turns.shift();
      const { value: fault, done } = await turn.next();
      if (done) continue;
      turns.push(turn);
      const isNew = !faults.some(({ text }) => text === fault.text);
      if (isNew && (await wanted(fault))) faults.push(fault);
    }
    return faults;
  });
}

const placeOf = ({ kind, file, line }) => `${kind} at ${file}:${line}`;

module.exports = { drawFaults, editsOf, placeOf, sourcesOf };
