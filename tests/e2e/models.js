// The projects that edits.js changes at random, one for each language. Each has numbered modules:
// a source, a fixture and a test file, in that order, made from parts. A part is a choice of texts,
// of which the first is right.
'use strict';

const { JUNIT4 } = require('./java');
const { ASSERT } = require('./projects');
const { PYTHON_ENV } = require('./python');

const parts = (particular) => ({
  base: ['1', '2'],
  plain: ['x', 'x + 1', 'x + 0'],
  computed: ['7', '8', '3 + 4'],
  fixture: ['1', '2'],
  expected: ['5', '6'],
  ...particular,
});

const chain = (n, call) => [n > 0 ? call : 'x', '-x', 'x * 1'];

const javascript = {
  packages: true,
  parts: (n) =>
    parts({
      plain: ['x', 'x + 1', 'x + 0', 'x.y.z'],
      chained: chain(n, `require('./m${n - 1}').plain(x)`),
      unused: ['', 'let a; let a;', 'if (', 'return 1;'],
    }),
  render: (n, choice) => ({
    [`src/m${n}.js`]: `const BASE = ${choice.base};
      let memo;
      function compute() { return ${choice.computed}; }
      exports.based = () => BASE;
      exports.plain = (x) => ${choice.plain};
      exports.chained = (x) => ${choice.chained};
      exports.cached = () => (memo ??= compute());
      exports.unused = () => { ${choice.unused} };\n`,
    [`data/${n}.json`]: choice.fixture,
    [`test/t${n}.js`]: `${ASSERT}const m = require('../src/m${n}');
      it('based ${n}', () => assert.equal(m.based(), require('../data/${n}.json')));
      it('plain ${n}', () => assert.equal(m.plain(5), ${choice.expected}));
      it('chained ${n}', () => assert.equal(m.chained(5), 5));
      it('cached ${n}', () => assert.equal(m.cached(), 7));
      it('cached again ${n}', () => assert.equal(m.cached(), 7));\n`,
  }),
};

const python = {
  env: { ...PYTHON_ENV, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' },
  files: { 'pytest.ini': '[pytest]\npythonpath = src\n' },
  parts: (n) =>
    parts({
      chained: chain(n, `__import__('m${n - 1}').plain(x)`),
      unused: ['pass', 'nonlocal a', 'if (', 'return 1'],
    }),
  render: (n, choice) => ({
    [`src/m${n}.py`]: `import functools
BASE = ${choice.base}
def based(): return BASE
def plain(x): return ${choice.plain}
def chained(x): return ${choice.chained}
@functools.cache
def cached(): return ${choice.computed}
def unused():
    ${choice.unused}\n`,
    [`data/${n}.txt`]: choice.fixture,
    [`tests/test_${n}.py`]: `import pathlib, m${n} as m
def test_based(): assert m.based() == int(pathlib.Path('data/${n}.txt').read_text())
def test_plain(): assert m.plain(5) == ${choice.expected}
def test_chained(): assert m.chained(5) == 5
def test_cached(): assert m.cached() == 7
def test_cached_again(): assert m.cached() == 7\n`,
  }),
};

const java = {
  settings: `[java]\nsources = code\ntests = checks\nclasspath = ${JUNIT4.join(';')}\n`,
  parts: (n) =>
    parts({
      chained: chain(n, `M${n - 1}.plain(x)`),
      unused: ['', 'int a = "";', 'if (', 'return;'],
    }),
  render: (n, choice) => ({
    [`code/M${n}.java`]: `class M${n} {
      static final int BASE = ${choice.base};
      static final int MEMO = compute();
      static int compute() { return ${choice.computed}; }
      static int plain(int x) { return ${choice.plain}; }
      static int chained(int x) { return ${choice.chained}; }
      static void unused() { ${choice.unused} }
    }\n`,
    [`data/${n}.txt`]: choice.fixture,
    [`checks/T${n}.java`]: `import static org.junit.Assert.*;
    import java.nio.file.*;
    import org.junit.Test;
    public class T${n} {
      @Test public void based() throws Exception {
        assertEquals(Files.readString(Path.of("data/${n}.txt")), "" + M${n}.BASE);
      }
      @Test public void plain() { assertEquals(${choice.expected}, M${n}.plain(5)); }
      @Test public void chained() { assertEquals(5, M${n}.chained(5)); }
      @Test public void cached() { assertEquals(7, M${n}.MEMO); }
      @Test public void cachedAgain() { assertEquals(7, M${n}.MEMO); }
    }\n`,
  }),
};

const c = {
  // With no tests, a save builds nothing, so the report cannot tell that the code is broken.
  buildsForTests: true,
  files: {
    Makefile: `programs = $(patsubst %.c,%,$(wildcard tests/t?.c))
objects = $(patsubst %.c,%.o,$(wildcard src/m?.c))
all: $(objects)
$(programs): $(objects)
check: $(programs)
\tfor program in $(programs); do $$program || failed=1; done; test -z "$$failed"\n`,
  },
  parts: (n) =>
    parts({
      chained: chain(n, `plain${n - 1}(x)`),
      unused: ['', 'int a; int a;', 'if (', 'return;'],
    }),
  render: (n, choice) => ({
    [`src/m${n}.c`]: `#define BASE ${choice.base}
      int plain0(int), plain1(int);
      static const int computed = ${choice.computed};
      int based${n}(void) { return BASE * computed; }
      int plain${n}(int x) { return ${choice.plain}; }
      int chained${n}(int x) { return ${choice.chained}; }
      void unused${n}(void) { ${choice.unused} }\n`,
    [`data/${n}.txt`]: choice.fixture,
    [`tests/t${n}.c`]: `#include <stdio.h>
      int based${n}(void), plain${n}(int), chained${n}(int);
      int main(void) {
        FILE *file = fopen("data/${n}.txt", "r");
        return !(file && based${n}() == 7 * (fgetc(file) - '0') &&
                 plain${n}(5) == ${choice.expected} && chained${n}(5) == 5);
      }\n`,
  }),
};

module.exports = { JavaScript: javascript, Python: python, Java: java, C: c };
