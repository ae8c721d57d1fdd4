/** What test files get for `node:test`: its declarations, with Node's own mocks. */
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const real = require('node:test');
const { assertions, snapshots } = require('./node-assert.js');
const { Execution } = require('./node-run.js');
const { Declared, HOOKS } = require('./node-tree.js');

/** The suite whose body is running, even after an `await`. @type {AsyncLocalStorage<Declared>} */
const declaring = new AsyncLocalStorage();
/** The file that is loading. @type {Declared | undefined} */
let loading;
/** The last to load, which takes the tests declared between others. @type {Declared | undefined} */
let loaded;
/** Mocks made while it loaded. @type {any[]} */
let lasting = [];

/**
 * @param {boolean} isSuite
 * @param {object} [preset]
 */
const declarer =
  (isSuite, preset) =>
  (/** @type {unknown[]} */ ...args) => {
    const testing = Execution.innermost?.over === false;
    const suite = declaring.getStore() ?? loading ?? (testing ? undefined : loaded);
    const parent = suite ?? Execution.innermost?.declared;
    if (parent === undefined) return Promise.resolve();

    const declared = parent.declare(isSuite, args, preset);
    if (isSuite && !declared.options.skip) {
      declared.ready = declaring.run(declared, async () => declared.body?.(declared.context()));
      declared.ready.catch(() => {});
    }
    if (suite === undefined) return Execution.innermost?.adopt(declared);
    declared.origin = new Error();
    suite.children.push(declared);
    return Promise.resolve();
  };

/** @param {boolean} isSuite */
function withVariants(isSuite) {
  const variants = ['skip', 'todo', 'only', 'expectFailure'];
  const entries = variants.map((name) => [name, declarer(isSuite, { [name]: true })]);
  return Object.assign(declarer(isSuite), Object.fromEntries(entries));
}

const test = withVariants(false);
const suite = withVariants(true);
const { mock } = real;

/** @type {any} */
const api = Object.assign(test, {
  test,
  it: test,
  suite,
  describe: suite,
  mock,
  run: real.run,
  assert: { register: assertions.set.bind(assertions) },
  snapshot: snapshots,
});

for (const kind of HOOKS) {
  api[kind] = (/** @type {Function} */ hook) => {
    const owner = declaring.getStore() ?? loading ?? Execution.innermost?.declared;
    owner?.hooks[kind].push(hook);
  };
}

for (const name of /** @type {const} */ (['fn', 'method'])) {
  const make = /** @type {Function} */ (mock[name]);
  mock[name] = (/** @type {unknown[]} */ ...args) => {
    const made = make.apply(mock, args);
    if (loading !== undefined) lasting.push(made.mock);
    return made;
  };
}

/** Takes the mocks that outlive a run back to how loading left them. */
function forgetCalls() {
  for (const made of lasting) made.resetCalls();
}

/** @param {Declared} declared */
async function allDeclared(declared) {
  await declared.ready;
  for (const child of declared.children) await allDeclared(child);
}

/**
 * @param {string} file
 * @param {object} options For all its tests.
 * @param {(root: Declared) => Promise<void>} load
 * @returns {Promise<Declared>} The tree of what `load` declared.
 */
async function collect(file, options, load) {
  const root = new Declared(undefined, true, file, options, undefined);
  loading = loaded = root;
  lasting = [];
  try {
    await load(root);
    await allDeclared(root);
  } finally {
    loading = undefined;
    lasting = lasting.filter((made) => made.callCount() === 0);
    // Tracking slows every promise down.
    declaring.disable();
  }
  return root;
}

module.exports = { allDeclared, api, collect, forgetCalls };
