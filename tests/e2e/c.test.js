// C, with the real compilers and build tools.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { SOAK, User } = require('./harness.js');

const LIBRARY = {
  'src/span.h': `#pragma once
#include <stddef.h>
#define SPAN_API __attribute__((visibility("default")))
#define SPAN_WIDTH 8
SPAN_API int span_holds(int start, int end, int value);
SPAN_API int span_sum(const int *values, size_t count);
SPAN_API int span_width(void);
`,
  'src/span.c': `#include "span.h"

#define EACH(i, count) for (size_t i = 0; i < (count); i++)

SPAN_API int span_holds(int start, int end, int value)
{
#ifdef SPAN_TRACE
    trace(value);
#endif
    if (value < start)
        goto outside;
    return value <= end;
outside:
    return 0;
}

SPAN_API int span_sum(const int *values, size_t count)
{
    int sum = 0;

    if (values == NULL)
        return -1;
    EACH (i, count)
        sum += values[i];
    return sum;
}

SPAN_API int span_width(void)
{
    int width = 0;

    while (width < SPAN_WIDTH)
        width++;
    return width;
}
`,
};

const CMOCKA = `#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>
#include "span.h"

static void holds_its_ends(void **state)
{
    assert_int_equal(span_holds(1, 3, 1), 1);
    assert_int_equal(span_holds(1, 3, 3), 1);
    assert_int_equal(span_holds(1, 3, 4), 0);
    assert_int_equal(span_holds(1, 3, 2), 1);
}

static void sums(void **state)
{
    assert_int_equal(span_sum((int[]){1, 2, 4}, 3), 7);
}

static void is_eight_wide(void **state)
{
    assert_int_equal(span_width(), 8);
}

static void is_for_later(void **state)
{
    skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_its_ends), cmocka_unit_test(sums),
        cmocka_unit_test(is_eight_wide), cmocka_unit_test(is_for_later)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
`;

/** A program that goes by its exit status. */
const PLAIN = `#include <assert.h>
#include "span.h"

int main(void)
{
    assert(span_sum(NULL, 1) == -1);
    return 0;
}
`;

/** A program that speaks TAP, and exits with 0 whatever happens. */
const TAP = `#include <stdio.h>
#include "span.h"

int main(void)
{
    printf("1..3\\n%sok 1 - end\\n", span_holds(1, 3, 3) ? "" : "not ");
    printf("%sok 2 - inside\\n", span_holds(1, 3, 2) && !span_holds(1, 3, 4) ? "" : "not ");
    printf("not ok 3 - some day # TODO\\n");
    return 0;
}
`;

const MAKEFILE = `CFLAGS = -Wall -Werror -Isrc
libspan.a: src/span.o
\t$(AR) rcs $@ $^
tests/%: tests/%.c libspan.a
\t$(CC) $(CFLAGS) -o $@ $< -L. -lspan $(LDLIBS)
tests/span_test: LDLIBS = -lcmocka
check: tests/span_test tests/null_test
\tfor t in $^; do ./$$t || exit 1; done
`;

const workspace = (t, files, options) =>
  new User(t).workspace({ ...LIBRARY, ...files }, { packages: false, ...options });

const listing = (project) => fs.readdirSync(project.root, { recursive: true }).sort();

async function assertRepairs(project, description) {
  const report = await project.json('repair', '--first');
  assert.equal(report.state, 'red', JSON.stringify(report));
  assert.equal(report.fixes[0]?.description, description);
  return report;
}

test('Make and cmocka, from one save to the next', async (t) => {
  const files = { Makefile: MAKEFILE, 'tests/span_test.c': CMOCKA, 'tests/null_test.c': PLAIN };
  const project = workspace(t, files, { name: 'a spàn' });
  const before = listing(project);
  project.user.configure('[search]\nbackground = false\n');
  await project.json('watch');

  /** Saves an edit for the length of a check. */
  async function withEdit(file, from, to, check) {
    const original = project.read(file);
    project.edit(file, from, to);
    try {
      await check(await project.json('status', '--wait'));
    } finally {
      project.save(file, original);
    }
  }

  await t.test('each case is a test, and so is each other program', async () => {
    const { state, tests } = await project.json('status', '--wait');
    assert.deepEqual([state, tests.passed, tests.skipped], ['green', 4, 1]);
  });

  await t.test('coverage, the graph and mutants work, and the rest says why not', async () => {
    const { stdout: lcov } = await project.darn('coverage', '--lcov');
    assert.match(lcov, /^DA:11,0$/m);
    assert.match(lcov, /^DA:12,[1-9]/m);

    const { nodes, edges } = await project.json('cfg', 'src/span.c:span_holds');
    const [jump, label] = [11, 13].map((line) => nodes.find((node) => node.line === line).id);
    assert.ok(edges.some(({ from, to }) => from === jump && to === label));

    const { mutants } = (await project.json('mutants')).files['src/span.c'];
    const fates = (line) =>
      mutants.filter(({ location }) => location.start.line === line).map(({ status }) => status);
    assert.deepEqual([...new Set(fates(12))], ['Killed']);
    assert.ok(fates(10).includes('Survived'));

    const amplified = await project.darn('amplify', 'src/span.c:10:true');
    assert.match(amplified.stdout + amplified.stderr, /darn writes no tests in C/);
    assert.doesNotMatch(amplified.stdout, /--timeout|--anyway/);
  });

  await t.test('a slip reruns only the program that reaches it, and is repaired', () =>
    withEdit('src/span.c', 'value <= end', 'value < end', async ({ tests, failures }) => {
      assert.equal(tests.ran, 3);
      const [{ test: name, file, line, message }] = failures;
      assert.deepEqual([name, file, line], ['holds_its_ends', 'tests/span_test.c', 10]);
      assert.match(message, /0 != 0x1/);
      await assertRepairs(project, 'replace `<` with `<=`');

      const changes = await project.darn('changes');
      assert.match(
        changes.stdout + changes.stderr,
        /unchecked: span_holds: darn does not generate inputs for this language/,
      );
    }),
  );

  await t.test('a crash is a failure, with its signal', () =>
    withEdit('src/span.c', 'values == NULL', 'count == 0', ({ failures }) => {
      assert.deepEqual([failures[0].test, failures[0].line], ['null_test', 6]);
      assert.match(failures[0].message, /SIGSEGV/);
    }),
  );

  await t.test('a loop is a failure, and the cases after it still run', () =>
    withEdit('src/span.c', 'width++', 'width += 0', ({ tests, failures }) => {
      assert.deepEqual([failures[0].test, tests.failed, tests.passed], ['is_eight_wide', 1, 3]);
    }),
  );

  await t.test("a group's failed setup fails only its own cases", () =>
    withEdit(
      'tests/span_test.c',
      'int main(void)\n{',
      `static int refuse(void **state) { return -1; }
      static int usual(void);
      int main(void) {
        const struct CMUnitTest more[] = {{.name = "unprepared", .test_func = sums}};
        int failed = usual();
        return failed + cmocka_run_group_tests(more, refuse, NULL);
      }
      static int usual(void) {`,
      ({ failures }) =>
        assert.deepEqual(
          failures.map((failure) => failure.test),
          ['unprepared'],
        ),
    ),
  );

  await t.test("a header's constant is repaired", () =>
    withEdit('src/span.h', 'WIDTH 8', 'WIDTH 7', () =>
      assertRepairs(project, 'replace `7` with `8`'),
    ),
  );

  await t.test('an error, and a warning under -Werror, break the build', async () => {
    for (const text of ['int sum = nothing;', 'int sum = 0, unused;']) {
      await withEdit('src/span.c', 'int sum = 0;', text, ({ state, problems: [problem] }) => {
        assert.deepEqual([state, problem.file, problem.line], ['broken', 'src/span.c', 19]);
      });
    }
  });

  assert.deepEqual(listing(project), before);
});

test('an error in a source that no test needs breaks the build', async (t) => {
  const project = workspace(t, {
    Makefile: `PROBE := $(shell $(CC) probe.c -o probe 2>/dev/null)
tool: tool.c
check: tool tests/fine
\ttests/fine
`,
    'probe.c': '#include <not/there.h>\n',
    'tool.c': 'int main(void) { return 0; }\n',
    'tests/fine.c': 'int main(void) { return 0; }\n',
  });
  await project.json('watch');
  assert.equal((await project.json('status', '--wait')).state, 'green');
  project.edit('tool.c', '0', 'nothing');
  const { state, problems } = await project.json('status', '--wait');
  assert.deepEqual([state, problems[0]?.file], ['broken', 'tool.c']);
  project.edit('tool.c', 'nothing', '1');
  assert.equal((await project.json('status', '--wait')).state, 'green');
});

test('a file that does not build with probes costs only its own', async (t) => {
  const project = workspace(t, {
    Makefile: MAKEFILE.replace(' tests/span_test tests/null_test', ' tests/tap'),
    'tests/tap.c': `#include "odd.h"\n${TAP}`,
    'src/odd.h': '#define RECORD(name) struct name\nRECORD(odd) {\n    int a;\n};\n',
  });
  project.edit('src/span.c', 'value <= end', 'value < end');
  const { fixes, problems } = await project.json('repair', '--first');
  assert.deepEqual([fixes[0]?.file, problems], ['src/span.c', []]);
  await project.user.stop();
  const { files } = await project.json('coverage');
  assert.deepEqual(
    files.map(({ file }) => file),
    ['src/span.c', 'src/span.h'],
  );
});

test('no fix adds a warning, or passes by undefined behaviour', async (t) => {
  const check = (call) => `#include <stdlib.h>
int last(const int *table, int count), both(int a, int b, int c), zero(unsigned a);
int main(void)
{
    int *table = calloc(2, sizeof *table);
    table[0] = 5;
    return !(${call});
}
`;
  const files = {
    Makefile: `CFLAGS = -Wall -Wextra\nTESTS = last_test both_test zero_test
test: $(TESTS)\n\t./last_test && ./both_test && ./zero_test\n$(TESTS): code.o\n`,
    'zero_test.c': check('zero(0) && zero(3)'),
    'code.c': `int last(const int *table, int count)
{
    return table[count - 2];
}

int both(int a, int b, int c)
{
    return a && b && c;
}

int zero(unsigned a)
{
    return a > 0;
}
`,
    'last_test.c': check('last(table, 2) == 0'),
    'both_test.c': check('both(0, 0, 1) && both(1, 1, 0) && !both(1, 0, 0) && !both(0, 1, 0)'),
  };
  const project = new User(t, { DARN_DEBUG: '1' }).workspace(files, { packages: false });

  // The likeliest edit for each passes its test: `count + 2`, `a && b || c`, and `a >= 0`.
  const { fixes } = await project.json('repair', 'last_test.c', '--first');
  assert.equal(fixes[0].description, 'replace `2` with `1`');
  assert.match(project.user.log, /a fix adds .*heap-buffer-overflow/);

  const { fixes: others } = await project.json('repair', 'both_test.c', '--first');
  assert.match(others[0].diff, /^\+ +return \(a && b\) \|\| c;$/m);

  const { fixes: last } = await project.json('repair', 'zero_test.c', '--first');
  assert.ok(last.every(({ diff }) => !diff.includes('a >= 0')));
  assert.match(project.user.log, /a fix adds .*always true/);
});

test('a candidate that failed is tried again once a constant is corrected', async (t) => {
  const files = {
    Makefile: 'test: next_test\n\t./next_test\nnext_test: next.o\n',
    'next.c': '#define STEP 70\n\nint next(int n)\n{\n    return n - STEP;\n}\n',
    'next_test.c': 'int next(int n);\nint main(void) { return next(1) != 38 || next(5) != 42; }\n',
  };
  const project = new User(t).workspace(files, { packages: false });

  await project.json('repair', '--first');
  project.edit('next.c', 'STEP 70', 'STEP 37');
  await assertRepairs(project, 'replace `-` with `+`');
});

test('a fix may do far more work than the run that failed', async (t) => {
  const files = {
    Makefile: 'test: odd_test\n\t./odd_test\nodd_test: odd.o\n',
    'odd.c': 'int odd(int n)\n{\n    return n % 2 == 0;\n}\n',
    'odd_test.c': `int odd(int n);
      int main(void) { for (int n = 0; n < 1000000; n++) if (odd(n) != (n & 1)) return 1; }\n`,
  };
  const { fixes } = await new User(t)
    .workspace(files, { packages: false })
    .json('repair', '--first');
  assert.match(fixes[0].diff, /^\+.*n % 2 (!= 0|== 1|> 0)/m);
});

test('a test that compares output is run whole', async (t) => {
  const project = workspace(t, {
    Makefile:
      'tool: tool.c src/span.c\n\t$(CC) -o $@ $^\ncheck: tool\n\t./tool >out\n\tcmp out expected\n',
    'tool.c': `#include <stdio.h>
#include "src/span.h"
int main(void)
{
    for (int i = 0; i < 5; i++)
        printf("%d", span_holds(1, 3, i));
    return 0;
}
`,
    expected: '01110',
  });
  project.edit('src/span.c', 'value < start', 'value <= start');
  await assertRepairs(project, 'replace `<=` with `<`');
});

test('no test is lost after one that compares output, and no object is stale', async (t) => {
  const project = workspace(t, {
    'darn.conf': '[tests]\ncommand = make check\n[search]\nbackground = false\n',
    Makefile: `CFLAGS = -DLIMITS='"limits.def"'
check: tool limit\n\t./tool >out\n\tcmp out expected\n\t./limit\n`,
    'tool.c': '#include <stdio.h>\nint main(void) { return puts("hi") < 0; }\n',
    expected: 'hi\n',
    'limit.c': '#include LIMITS\nint main(void) { return MOST != 3; }\n',
    'limits.def': '#define MOST 3\n',
  });
  await project.json('watch');
  assert.equal((await project.json('status', '--wait')).state, 'green');
  project.edit('limits.def', '3', '4');
  assert.equal((await project.json('status', '--wait')).state, 'red');
});

test('a recipe may expect or forgive a failure, and `check` may be a linter', async (t) => {
  const project = workspace(t, {
    'darn.conf': '[search]\nbackground = false\n',
    Makefile: `check:
\tgrep -q main tool.c
test: tool
\tif ./tool bad; then exit 1; fi
\t./tool worse && exit 1; true
\t./tool worst || true
\t./tool || (echo failed && exit 1)
\trm -f out || true
`,
    'tool.c': 'int main(int argc, char **argv) { return argc > 1; }\n',
  });
  await project.json('watch');
  const { state, tests } = await project.json('status', '--wait');
  assert.deepEqual([state, tests.passed], ['green', 4]);
});

test('a header is followed through a link', SOAK, async (t) => {
  const project = workspace(t, {
    Makefile: 'CFLAGS = -Iinclude\ntest: most_test\n\t./most_test\n',
    'src/most.h': 'static inline int most(int a, int b)\n{\n    return a > b ? a : b;\n}\n',
    'most_test.c':
      '#include <proj/most.h>\nint main(void) { return most(1, 2) != 2 || most(4, 3) != 4; }\n',
  });
  fs.mkdirSync(project.path('include'));
  fs.symlinkSync('../src', project.path('include/proj'));
  await project.json('watch');
  assert.equal((await project.json('status', '--wait')).state, 'green');
  project.edit('src/most.h', 'a > b', 'a < b');
  const { state, fixes } = await project.json('status', '--wait');
  assert.deepEqual([state, fixes[0]?.file], ['red', 'src/most.h']);
});

const CMAKE = {
  'tests/tap.c': TAP,
  'tests/fails.c': 'int main(void) { return 1; }\n',
  'CMakeLists.txt': `cmake_minimum_required(VERSION 3.14)
project(span C)
enable_testing()
add_library(span SHARED src/span.c)
target_include_directories(span PUBLIC src)
foreach(name tap fails)
  add_executable(\${name} tests/\${name}.c)
  target_link_libraries(\${name} span)
  add_test(NAME \${name} COMMAND \${name})
endforeach()
set_tests_properties(fails PROPERTIES WILL_FAIL TRUE)
`,
};

async function assertRepairsTap(project) {
  project.edit('src/span.c', 'value <= end', 'value < end');
  const before = listing(project);
  const { tests, failures } = await assertRepairs(project, 'replace `<` with `<=`');
  assert.deepEqual([tests.passed, failures[0].file], [1, 'tests/tap.c']);
  assert.equal(failures[0].message, 'not ok 1 - end');
  assert.deepEqual(listing(project), before);
}

test('CMake, with a shared library and TAP', (t) => assertRepairsTap(workspace(t, CMAKE)));

test('CTest fails a test that is not built, and a crash that was meant to fail', async (t) => {
  const project = workspace(t, {
    ...CMAKE,
    'darn.conf': '[search]\nbackground = false\n',
    'tests/fails.c': '#include <stdlib.h>\nint main(void) { abort(); }\n',
  });
  project.edit(
    'CMakeLists.txt',
    'WILL_FAIL TRUE)',
    `WILL_FAIL TRUE)
set_target_properties(tap PROPERTIES EXCLUDE_FROM_ALL TRUE)
add_test(absent sh -c "echo no device && false")
set_tests_properties(absent PROPERTIES SKIP_REGULAR_EXPRESSION "no device")`,
  );
  await project.json('watch');
  const { failures, tests } = await project.json('status', '--wait');
  assert.equal(tests.skipped, 1);
  assert.deepEqual(failures.map(({ test }) => test).sort(), ['fails', 'tap']);
  assert.match(failures.find(({ test }) => test === 'tap').message, /not built/);
});

test('a test that hangs is a failure, and the others of its file still run', SOAK, async (t) => {
  const project = workspace(t, {
    'darn.conf': '[search]\nbackground = false\n',
    'wait_test.c':
      '#include <unistd.h>\nint main(int argc, char **argv) { return argc > 1 && pause(); }\n',
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.14)
project(wait C)
enable_testing()
add_executable(wait_test wait_test.c)
add_test(hangs wait_test forever)
add_test(ends wait_test)
set_tests_properties(hangs PROPERTIES TIMEOUT 1)
`,
  });
  await project.json('watch');
  const { state, tests } = await project.json('status', '--wait');
  assert.deepEqual([state, tests.failed, tests.passed], ['red', 1, 1]);
});

test("CMake, in the user's own build folder, with Ninja and Clang", SOAK, (t) => {
  const project = workspace(t, CMAKE);
  const options = { cwd: project.root, stdio: 'ignore' };
  execFileSync('cmake', ['-Bbuild', '-GNinja', '-DCMAKE_C_COMPILER=clang'], options);
  execFileSync('cmake', ['--build', 'build'], options);
  return assertRepairsTap(project);
});

test('Meson', (t) =>
  assertRepairsTap(
    workspace(t, {
      'tests/tap.c': TAP,
      'tests/fails.c': CMAKE['tests/fails.c'],
      'meson.build': `project('span', 'c')
span = library('span', 'src/span.c')
test('tap', executable('tap', 'tests/tap.c', link_with: span, include_directories: 'src'),
     protocol: 'tap')
test('fails', executable('fails', 'tests/fails.c', build_by_default: false), should_fail: true)
`,
    }),
  ));

test('a hard error is not the failure that was expected', SOAK, async (t) => {
  const project = workspace(t, {
    'darn.conf': '[search]\nbackground = false\n',
    'tests/hard.c': 'int main(void) { return 99; }\n',
    'meson.build':
      "project('hard', 'c')\ntest('hard', executable('hard', 'tests/hard.c'), should_fail: true)\n",
  });
  await project.json('watch');
  assert.equal((await project.json('status', '--wait')).state, 'red');
});

for (const harness of ['parallel-tests', 'serial-tests']) {
  test(`Autotools with ${harness}, from configure.ac alone`, SOAK, (t) =>
    assertRepairsTap(
      workspace(t, {
        'tests/tap.c': TAP,
        'tests/fails.c': CMAKE['tests/fails.c'],
        'configure.ac': `AC_INIT([span], [1])
AM_INIT_AUTOMAKE([foreign subdir-objects ${harness}])
AC_PROG_CC
AC_PROG_RANLIB
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
`,
        'Makefile.am': `AM_CPPFLAGS = -I$(srcdir)/src
noinst_LIBRARIES = libspan.a
libspan_a_SOURCES = src/span.c
LDADD = libspan.a
check_PROGRAMS = tests/tap tests/fails
TESTS = $(check_PROGRAMS)
XFAIL_TESTS = tests/fails
`,
      }),
    ),
  );
}

test('a program gets the members of an archive that it comes to need', SOAK, async (t) => {
  const parts = Array.from({ length: 14 }, (_, n) => [
    `part${n}.c`,
    `int part0(void), part1(void);\nint part${n}(void) { return ${n}; }\n`,
  ]);
  const files = {
    ...Object.fromEntries(parts),
    Makefile: `check: run\n\t./run\nrun: test.o lib.a\n\t$(CC) -o $@ $^
lib.a: $(patsubst %.c,%.o,$(wildcard part*.c))\n\t$(AR) rcs $@ $^\n`,
    'test.c': 'int part2(void);\nint main(void) { return part2() != 2; }\n',
  };
  const project = new User(t).workspace(files, { packages: false });
  const after = async (...edit) => {
    project.edit(...edit);
    const { state, tests } = await project.json('status', '--wait=tests');
    return [state, tests.ran];
  };
  await project.json('watch');
  await project.json('status', '--wait');
  assert.deepEqual(await after('part1.c', 'int part0', 'extern int part0'), ['green', 0]);
  assert.deepEqual(await after('part2.c', 'return 2', 'return 1 + part1()'), ['green', 1]);
  assert.deepEqual(await after('part1.c', 'return 1', 'return 0'), ['red', 1]);
});

test('a generator is run again when its source changes', SOAK, async (t) => {
  const project = new User(t).workspace(
    {
      Makefile:
        'all: size.h\nsize.h: gen\n\t./gen >$@\ncheck: size.h\n\t$(CC) -o run test.c\n\t./run\n',
      'gen.c': '#include <stdio.h>\nint main(void) { puts("enum { SIZE = 2 };"); return 0; }\n',
      'test.c': '#include "size.h"\nint main(void) { return SIZE != 2; }\n',
    },
    { packages: false },
  );
  await project.json('watch');
  assert.equal((await project.json('status', '--wait')).state, 'green');
  project.edit('gen.c', 'SIZE = 2', 'SIZE = 3');
  assert.equal((await project.json('status', '--wait=tests')).state, 'red');
});
