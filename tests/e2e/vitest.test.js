// Repairs in Vitest projects, under each of its two ways of loading modules.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { PACKAGES, SOAK, User } = require('./harness.js');

const AGE = `interface Person {
  age: number;
}

export function isAdult(person: Person): boolean {
  return person.age > 18;
}
`;
const RIGHT = AGE.replace('>', '>=');

const AGES = `import { expect, test } from 'vitest';
import { isAdult } from '../src/age';

test.each([[0, false], [17, false], [18, true], [19, true], [70, true]])('age %i', (age, adult) => {
  expect(isAdult({ age })).toBe(adult);
});
`;

const config = (options) => `export default ${JSON.stringify({ test: options })};\n`;
const names = (report) => report.failures.map((failure) => failure.test);
const counts = ({ tests }) => [tests.passed, tests.failed, tests.skipped];

/** Checks that darn finds these failures and mends src/age.ts, and returns the report. */
async function assertRepairs(project, failures) {
  const report = await project.json('repair', '--first');
  assert.deepEqual(names(report), failures);
  assert.equal(report.fixes[0]?.file, 'src/age.ts');
  assert.equal(project.git('status', '--porcelain'), '');

  assert.equal((await project.darn('apply')).status, 0);
  assert.match(project.read('src/age.ts'), /age >= 18|age > 17/);
  assert.equal((await project.json('repair')).state, 'green');
  assert.equal(project.git('status', '--porcelain'), ' M src/age.ts\n');
  return report;
}

for (const [version, folder] of [
  [3, 'vitest3'],
  [4, 'vitest'],
]) {
  function workspace(t, files, command = 'vitest') {
    const manifest = JSON.stringify({ type: 'module', scripts: { test: command } });
    const project = new User(t).workspace(
      { 'package.json': manifest, 'src/age.ts': AGE, ...files },
      { packages: false, git: true },
    );
    fs.mkdirSync(project.path('node_modules'), { recursive: true });
    fs.symlinkSync(`${PACKAGES}/${folder}`, project.path('node_modules/vitest'));
    return project;
  }

  const further = version === 4 ? {} : SOAK;

  describe(`Vitest ${version}`, () => {
    test('TypeScript, an alias, globals, set-up files and a fixture', async (t) => {
      const project = workspace(t, {
        'vitest.config.ts': `import { defineConfig } from 'vitest/config';
export default defineConfig({
  resolve: { alias: { '@': __dirname + '/src' } },
  test: { globals: true, setupFiles: 'test/each.ts', globalSetup: 'test/once.ts' },
});
`,
        'test/once.ts': `export default ({ provide }) => provide('ages', [0, 17, 18, 19, 70]);\n`,
        'test/each.ts': `beforeEach(() => void vi.stubEnv('LIMIT', '18'));\n`,
        'test/age.test.ts': `import { inject } from 'vitest';
import { isAdult } from '@/age';

const check = test.extend({ limit: ({}, use) => use(Number(process.env.LIMIT)) });
describe('ages', () => {
  for (const age of inject('ages')) {
    check(String(age), ({ limit }) => {
      expect(isAdult({ age })).toBe(age >= limit);
    });
  }
});
`,
      });
      const [failure] = (await assertRepairs(project, ['ages > 18'])).failures;
      assert.deepEqual([failure.file, failure.line], ['test/age.test.ts', 8]);
      assert.match(failure.message, /expected false to be true/);
    });

    test('mocks, spies and fake timers start afresh for each candidate', async (t) => {
      const project = workspace(t, {
        'src/door.ts': `export function open(): void {\n  throw new Error('no door');\n}\n`,
        'src/admit.ts': `import { isAdult } from './age';
import { open } from './door';

export function admit(age: number): void {
  if (isAdult({ age })) setTimeout(open, 60_000);
}
`,
        'test/admit.test.ts': `import { expect, test, vi } from 'vitest';
import { admit } from '../src/admit';
import { open } from '../src/door';

vi.mock('../src/door', () => ({ open: vi.fn() }));

test('admits adults', () => {
  vi.useFakeTimers();
  const timers = vi.spyOn(globalThis, 'setTimeout');
  for (const age of [0, 17]) admit(age);
  expect(timers).not.toHaveBeenCalled();
  for (const age of [18, 19, 70]) admit(age);
  vi.advanceTimersByTime(60_000);
  expect(open).toHaveBeenCalledTimes(3);
  vi.useRealTimers();
});
`,
        'test/door.test.ts': `import { expect, test } from 'vitest';
import { open } from '../src/door';

test('is not mocked here', () => expect(open).toThrow('no door'));
`,
      });
      await assertRepairs(project, ['admits adults']);
    });

    test('snapshots are oracles and stay untouched, even with --update', further, async (t) => {
      const files = {
        'test/age.test.ts': `import { expect, test } from 'vitest';
import { isAdult } from '../src/age';

const adults = (...ages: number[]) => ages.filter((age) => isAdult({ age })).join();
test('stored', () => {
  expect(adults(0, 17, 70)).toMatchSnapshot();
  expect(adults(17, 18, 19)).toMatchSnapshot();
});
test('inline', () => expect(adults(17, 18)).toMatchInlineSnapshot('"18"'));
test('new', () => {
  expect(adults(30)).toMatchSnapshot();
  expect(adults(30)).toMatchInlineSnapshot();
});
`,
        'test/__snapshots__/age.test.ts.snap':
          'exports[`stored 1`] = `"70"`;\n\nexports[`stored 2`] = `"18,19"`;\n',
      };
      await assertRepairs(workspace(t, files, 'vitest run --update'), ['stored', 'inline']);
    });

    test('an empty suite fails its file, unless it is skipped', further, async (t) => {
      const project = workspace(t, {
        'src/age.ts': RIGHT,
        'test/a.test.ts': `${AGES}import { describe } from 'vitest';\ndescribe('bare', () => {});\n`,
        'test/b.test.ts': `${AGES}import { describe } from 'vitest';\ndescribe.skip('bare', () => {});\n`,
      });
      assert.deepEqual(names(await project.json('repair', '--first')), ['loading test/a.test.ts']);
    });

    test('in-source tests', further, async (t) => {
      const project = workspace(t, {
        'vitest.config.js': config({ includeSource: ['src/*.ts'] }),
        'src/age.ts': `${AGE}
if (import.meta.vitest) {
  const { expect, test } = import.meta.vitest;
  test('ages', () => {
    expect([0, 17, 18, 19, 70].filter((age) => isAdult({ age }))).toEqual([18, 19, 70]);
  });
}
`,
      });
      await assertRepairs(project, ['ages']);
    });

    test('.only narrows nothing, while .skip and .todo hold', further, async (t) => {
      const project = workspace(t, {
        'test/age.test.ts': `${AGES}
test.only('old', () => expect(isAdult({ age: 99 })).toBe(true));
test.skip('skipped', () => expect(1).toBe(2));
test.todo('later');
`,
      });
      assert.deepEqual(counts(await assertRepairs(project, ['age 18'])), [5, 1, 2]);
    });

    test('a file runs in each project that includes it', further, async (t) => {
      const projects = ['young', 'old'].map((name, i) => ({
        test: { name, env: { AGE: String(17 + i), ADULT: i ? 'yes' : '' } },
      }));
      const project = workspace(t, {
        'vitest.config.js': config({ projects }),
        'test/age.test.ts': `import { expect, test } from 'vitest';
import { isAdult } from '../src/age';

const { AGE, ADULT } = process.env;
test('limit', () => expect(isAdult({ age: Number(AGE) })).toBe(Boolean(ADULT)));
test('others', () => expect([0, 19, 70].filter((age) => isAdult({ age }))).toEqual([19, 70]));
`,
      });
      assert.deepEqual(counts(await assertRepairs(project, ['[old] limit'])), [3, 1, 0]);
    });

    test(
      'files share neither globals nor a page, and all get the hooks of a package',
      further,
      async (t) => {
        const page = `// @vitest-environment jsdom
import { body } from 'page';

test('is clean', () => {
  expect([body.innerHTML, globalThis.left]).toEqual(['', undefined]);
  body.innerHTML = globalThis.left = 'behind';
});
test('was tidied', () => {
  expect(document.body.innerHTML).toBe('');
  expect(document.body).toBe(body);
});
`;
        const project = workspace(t, {
          'vitest.config.js': config({ globals: true }),
          'node_modules/page/package.json': '{"type": "module", "exports": "./index.js"}',
          'node_modules/page/index.js': `export const { body } = document;
afterEach(() => body.replaceChildren());
`,
          'test/a.test.js': page,
          'test/b.test.js': `test('has no page', () => expect(globalThis.document).toBe(undefined));\n`,
          'test/c.test.js': page,
        });
        const report = await project.json('repair');
        assert.deepEqual([report.state, counts(report)], ['green', [5, 0, 0]]);
      },
    );

    test('a watched project follows its sources and its configuration', further, async (t) => {
      const project = workspace(t, {
        'vitest.config.js': config({}),
        'src/age.ts': RIGHT,
        'test/age.test.ts': AGES,
      });
      const status = () => project.json('status', '--wait');
      await project.json('watch');
      assert.equal((await status()).state, 'green');

      project.save('src/age.ts', AGE);
      const red = await status();
      assert.deepEqual(names(red), ['age 18']);
      assert.match(red.fixes[0].diff, /^\+.*(age >= 18|age > 17)/m);

      project.save('vitest.config.js', config({ testNamePattern: 'age [07]' }));
      assert.deepEqual(counts(await status()), [2, 0, 3]);
      project.save('vitest.config.js', 'export default {{');
      assert.equal((await status()).state, 'broken');

      project.save('vitest.config.js', config({}));
      project.remove('src/age.ts');
      project.save('src/age/index.ts', RIGHT);
      assert.deepEqual(counts(await status()), [5, 0, 0]);
    });
  });
}
