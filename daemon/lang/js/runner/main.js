/** darn's runner for Node: answers the requests of proto/runner.md. */
'use strict';

const { setFlagsFromString } = require('node:v8');
const { checkNode, expandArguments } = require('./environment.js');
const { Refusal, receive, send } = require('./channel.js');
const { attack } = require('./attack.js');
const { build } = require('./build.js');
const { reuseFunctions } = require('./commonjs.js');
const effects = require('./effects.js');
const failure = require('./failure.js');
const { hookFastCheck } = require('./fast-check.js');
const { countTimers, stayAlive } = require('./idle.js');
const modules = require('./modules.js');
const { observe } = require('./observe.js');
const properties = require('./properties.js');
const { run } = require('./run.js');
const runtime = require('./runtime.js');
const { screen } = require('./screen.js');
const { Session } = require('./session.js');
const { mayCheck } = require('./type-rules.js');
const { warm } = require('./warm.js');

/** ES modules are never collected, so a runner that keeps loading them must be replaced. */
const MOST_HEAP = 1100 << 20;

/** V8's helper threads spend a third of a run on code that the next switch makes it discard. */
const THRIFT = ['--interrupt-budget=1000000', '--no-parallel-scavenge'];

/** @type {Record<string, () => {create(start: import('./types.js').Start): any}>} */
const FRAMEWORKS = {
  command: () => require('./command.js'),
  jest: () => require('./jest.js'),
  mocha: () => require('./mocha.js'),
  node: () => require('./node.js'),
  none: () => require('./none.js'),
  tape: () => require('./tape.js'),
  vitest: () => require('./vitest.js'),
};

/** @type {Record<string, (session: Session, request: any) => Promise<object>>} */
const OPERATIONS = {
  discover: async (session) => ({
    files: (await session.adapter.discover()).flatMap((file) => effects.relative(file) ?? []),
    typed: mayCheck(session),
  }),
  run,
  screen,
  attack,
  observe,
  warm,
  perform: (session, request) => require('./perform.js').perform(session, request),
  record: (session, request) => require('./record.js').record(session, request),
  survey: (session, request) => require('./survey.js').survey(session, request),
  check: (session, request) => require('./check.js').check(session, request),
};

/** @param {() => Promise<object>} work */
async function answer(work) {
  try {
    send({ event: 'done', ...(await work()) });
  } catch (error) {
    const { message, frames } = failure.describe(error);
    const details = error instanceof Refusal ? error : { kind: 'broken', frames };
    send({ event: 'error', message, kind: details.kind, frames: details.frames });
  }
}

/** @param {import('./types.js').Start} start */
async function open(start) {
  checkNode();
  expandArguments(start);
  runtime.install();
  reuseFunctions(modules.isOwn);
  hookFastCheck();
  const adapter = await FRAMEWORKS[start.framework]().create(start);
  effects.watch();
  return new Session(adapter, start);
}

async function main() {
  // A runner that had to restart Node has already read its first message, and no more than that.
  const start = process.argv[2] === undefined ? receive(1) : JSON.parse(process.argv[2]);
  /** @type {Session | undefined} */
  let opened;
  await answer(async () => {
    opened = await open(start);
    return {};
  });
  const session = opened;
  if (session === undefined) return;

  // What a test leaves behind may throw at any time. Frameworks see to it during their runs.
  process.on('uncaughtException', () => {});
  // Without this, Node would exit when a test waits for something that never comes.
  stayAlive();
  const idle = countTimers();

  for (let request; (request = receive()) !== undefined;) {
    await answer(async () => {
      if (request.thrifty) for (const flag of THRIFT.splice(0)) setFlagsFromString(flag);
      properties.learn(request.counterexamples);
      properties.begin({ shrinks: request.op === 'run', overrules: request.op === 'screen' });
      if (request.build && start.build) build(start.build);
      if (request.op === 'discover') expandArguments(start);
      await session.adapter.refresh?.();
      const result = await OPERATIONS[request.op](session, request).finally(() => session.close());
      const spent =
        countTimers() > idle || modules.areStuck() || process.memoryUsage.rss() > MOST_HEAP;
      return { spent, ...result };
    });
  }
}

main().then(() => effects.reallyExit(0));
