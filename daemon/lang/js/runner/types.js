/**
 * What a test framework's adapter gives the runner. Paths here are absolute.
 *
 * @typedef {object} Start The daemon's first message.
 * @property {string} framework
 * @property {string[]} args The framework's arguments, as the test script gives them.
 * @property {string} [words] The same as shell text, if it has globs or variables. `args` is made
 *   from it anew before each `discover`.
 * @property {string} [build] A shell command that must run before the tests.
 *
 * @typedef {object} Adapter
 * @property {boolean} isolated Whether each file must be loaded by itself.
 * @property {() => Promise<void>} [refresh] Called before each request: files may have changed.
 * @property {() => Promise<string[]>} discover
 * @property {string[]} [preloads] Modules that `load` requires first, if `args` may not name them.
 * @property {() => TypeRule[]} [typeRules] For a framework that does not load through Node.
 * @property {(tests: Record<string, () => void>) => Promise<Suite>} [rehearsal]
 *   A suite of these tests, with nothing of the project's.
 * @property {(files: string[], sources?: boolean) => Promise<Suite>} load Evaluates the workspace's
 *   modules afresh. With `sources`, the files hold no tests, and no configuration need name them.
 *
 * @typedef {object} TypeRule How a loader that refuses type errors looks for them.
 * @property {any} ts Its compiler.
 * @property {object} options
 * @property {string[]} roots The files that it compiles with any other.
 * @property {(file: string) => boolean} covers
 * @property {number[]} ignored Codes of errors.
 *
 * @typedef {object} Suite Loaded test files, whose tests can be run any number of times.
 * @property {Map<string, string[]>} names Each file's tests, in order, without subtests.
 * @property {Map<string, unknown>} errors What the files that did not load threw.
 * @property {string[]} support Files that the others need.
 * @property {(selection: Selection, listener: Listener) => Promise<void>} run
 * @property {(test: string) => Promise<void>} [focus] Does any loading that a test needs first.
 * @property {(file: string) => Promise<unknown>} [import] A module's exports, as its tests would
 *   get them, where that is not through Node.
 * @property {() => void} abort Makes the current run end soon, even if its test never would.
 * @property {() => Promise<void>} [finish] Runs the hooks that follow all the tests.
 * @property {Ending} [ending]
 * @property {() => Promise<Selection>} [latecomers] Takes in the tests declared since it loaded.
 * @property {() => Promise<void>} [close]
 *
 * @typedef {object} Ending What can still fail the framework's process once its tests have ended.
 * @property {boolean} [work] A throw in the work that they left pending.
 * @property {boolean} [rejections] A rejection there that nothing handles.
 * @property {boolean} [listeners] An error in a listener for `exit`.
 * @property {boolean} [code] `process.exitCode`.
 *
 * @typedef {Map<string, string[] | undefined>} Selection Tests by file; undefined for all.
 *   A test that is named without any of its subtests brings them all.
 *
 * @typedef {object} Listener
 * @property {string} [only] In a trial, the one test whose outcome is wanted, and without a stack
 *   if it has `progress`.
 * @property {(group: object) => void} prepared
 *   What ran since the last call was set-up for every test in this group.
 * @property {(file: string, name: string, limit: number) => void} begin
 *   Called again for a test that goes on after a subtest.
 * @property {(file: string, name: string, limit: number) => void} [extend]
 *   The next step for this test, such as a hook, has a time limit of its own.
 * @property {(file: string, name: string, outcome: Outcome, groups: object[]) => void} end
 *   Called after the test's own hooks; without `begin` for a test that did not start.
 *
 * @typedef {object} Outcome
 * @property {'passed' | 'failed' | 'skipped'} status
 * @property {unknown} [error]
 * @property {number} [ms] What a run of it takes, if that is not the time from `begin` to `end`.
 * @property {number} [fuel] Likewise.
 * @property {number} [progress] How far a failing test got, if the stack does not tell.
 *
 * @typedef {object} Trial
 * @property {string} file
 * @property {string} test
 * @property {number} fuel
 * @property {number} ms
 * @property {number[]} [variants]
 * @property {boolean} [fails]
 * @property {boolean} [after]
 * @property {boolean} [trusted]
 *
 * @typedef {object} Variant
 * @property {number[]} sites
 * @property {number} [lens]
 * @property {string} [expression]
 * @property {boolean} [pure]
 * @property {boolean} [reload]
 * @property {boolean} [patient]
 */
'use strict';

module.exports = {};
