// Behaviour changes and suggested tests in Java. The checks of each share one daemon.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOAK } = require('./harness.js');
const { JUNIT4, JUNIT5, jars, javaProject, junit4 } = require('./java.js');

const COMPARING = { env: { DARN_WITHOUT: undefined } };

/** For each: the rest of a class's declaration, an edit, and what its first change must be. */
const EDITS = {
  'a new field that cannot be serialized': [
    'class Figure implements java.io.Serializable { int x; int getX() { return x; } }',
    ['int x;', 'int x; Object lock = new Object();'],
    { domains: ['serializability'], after: /cannot be serialized: java\.lang\.Object/ },
  ],
  'an abstract class, through a made-up subclass': [
    'abstract class Rates { abstract int base(); int rate() { return base() > 7 ? 1 : 0; } }',
    ['> 7', '> 8'],
    { call: 'Rates rates = new Rates() { public int base() { return 8; } }; rates.rate()' },
  ],
  'private state that a getter shows': [
    `class Tally<T> {
       private final List<T> items = new ArrayList<>();
       void add(T item) { items.add(item); }
       int size() { return items.size(); }
     }`,
    ['items.add(item);', 'items.add(item); items.add(item);'],
    { domains: ['state'], call: /^Tally<String> tally = new Tally<String>\(\); tally\.add\(/ },
  ],
  'clocks, chance and identity hashes are no change': [
    `class Noise {
       enum Side { A, B, C }
       static String all(int n) {
         Set<Side> sides = new HashSet<>(List.of(Side.values()));
         return "" + n * 2 + new Object() + new Random().nextBoolean() + System.nanoTime() + sides;
       }
     }`,
    ['n * 2', '(n + n)'],
    { verdict: 'same' },
  ],
};

const MORE_EDITS = {
  'an exception': [
    'class Guard { static int f(int n) { if (n < 0) throw new Error("minus"); return n; } }',
    ['n < 0', 'n <= 0'],
    { domains: ['exception'], call: 'Guard.f(0)', after: 'throws java.lang.Error: minus' },
  ],
  'the state of an argument': [
    'class Sorter { static void f(int[] all) { Arrays.sort(all.clone()); } }',
    ['all.clone()', 'all'],
    { domains: ['state'] },
  ],
  output: [
    'class Talker { static int f(int n) { return n; } }',
    ['return', 'System.out.print("hi"); return'],
    { domains: ['output'], after: 'prints "hi"' },
  ],
  'a file': [
    'class Logger { static void f() throws Exception { return; } }',
    ['return;', 'try (var out = new java.io.FileWriter("log.txt")) { out.write("a"); }'],
    { domains: ['files'], after: 'writes "a" to "log.txt"' },
  ],
  termination: [
    'class Looper { static int f(int n) { int i = 0; while (i < n) i += 2; return 1; } }',
    ['i < n', 'i != n || i < 0'],
    { domains: ['termination'] },
  ],
  'an overload that needs a cast, and a lambda': [
    `class Pick {
       static int f(String s, java.util.function.IntSupplier n) { return 0; }
       static int f(Integer s, java.util.function.IntSupplier n) { return s == null ? n.getAsInt() : 0; }
     }`,
    ['n.getAsInt()', 'n.getAsInt() + 1'],
    { call: /^Pick\.f\(\(Integer\) null, .*\(\) -> \d\)$/ },
  ],
  'private fields may be rearranged': [
    'class Box { private int held; void put(int n) { held = n; } int get() { return held; } }',
    ['n; } int get() { return held', '-n; } int get() { return -held'],
    { verdict: 'same' },
  ],
};

async function tryEdits(t, edits, files = {}) {
  const pathOf = (text) => `code/${/class (\w+)/.exec(text)[1]}.java`;
  const sources = Object.values(edits).map(([text]) => [
    pathOf(text),
    `import java.util.*;\n${text}`,
  ]);
  const project = javaProject(t, { ...Object.fromEntries(sources), ...files }, COMPARING);
  await project.json('watch');
  await project.json('changes');

  for (const [name, [text, edit, expected]] of Object.entries(edits)) {
    await t.test(name, async () => {
      project.edit(pathOf(text), ...edit);
      const { changes } = await project.json('changes');
      const change = changes.find(({ verdict }) => verdict === 'changed') ?? changes[0];
      const found = { ...change, ...change.witness };
      for (const [key, value] of Object.entries({ verdict: 'changed', ...expected })) {
        const check = value instanceof RegExp ? assert.match : assert.deepEqual;
        check(found[key], value, JSON.stringify(change));
      }
    });
  }
  return project;
}

test('changes, with no test at all', async (t) => {
  const project = await tryEdits(t, EDITS);

  await t.test('a changed `toString` is not laid to the methods beside it', async () => {
    const label = (sign, sum) =>
      `class Label { private int n; void add(int k) { n = ${sum}; }\n` +
      `  public String toString() { return "${sign}" + n; } }\n`;
    project.save('code/Label.java', label('#', 'n + k'));
    await project.json('changes');
    project.save('code/Label.java', label('no. ', 'k + n'));
    const { changes } = await project.json('changes');
    const changed = changes.filter(({ verdict }) => verdict === 'changed');
    assert.deepEqual([changes.length, changed.map((it) => it.function)], [2, ['Label.toString']]);
  });

  await t.test('a first test starts a file, and passes', async () => {
    const { written } = await project.json('amplify', 'code/Rates.java:2:true', '--write');
    assert.equal(written.length, 1);
    assert.match(project.read('checks/RatesTest.java'), /assertEquals\(1, rates\.rate\(\)\);/);
    assert.equal((await project.json('status', '--wait=tests')).tests.passed, 1);
  });

  await t.test('a change is accepted once a test is added that demands it', async () => {
    const path = 'checks/test/LabelTest.java';
    project.save(path, junit4('LabelTest', ['assertTrue(true);']));
    project.edit('code/Label.java', 'no. ', 'nr ');
    assert.equal((await project.json('changes')).changes[0].verdict, 'changed');
    project.edit(path, 'true', 'new Label().toString().equals("nr 0")');
    assert.match((await project.json('changes')).accepted[0].demanded_by, /t0/);
  });
});

const bill = (middle, result, rest) =>
  `class Bill {\n  static int of(int hours) {\n    int fee = hours * 40;\n${middle}` +
  `    return ${result};\n  }\n${rest}}\n`;
const MOVED = '    if (hours > 8) fee += 15;\n';
const EXTRA = `  static int extra(int hours, int fee) {\n${MOVED}    return fee;\n  }\n`;
const EXTRACT_METHOD = [
  bill('', 'fee', ''),
  bill('', 'fee', MOVED),
  bill('', 'fee', `  static void extra() {\n${MOVED}  }\n`),
  bill('', 'fee', EXTRA),
  bill('', 'extra(hours, fee)', EXTRA),
];

test('every domain, and Extract Method', SOAK, async (t) => {
  const project = await tryEdits(t, MORE_EDITS, { 'code/Bill.java': bill(MOVED, 'fee', '') });
  let last;
  for (const step of EXTRACT_METHOD) {
    project.save('code/Bill.java', step);
    last = await project.darn('changes');
  }
  assert.match(last.stdout, /Taken together, the saves since s\w+ are/);
});

const LOCKER = `package post;

public class Locker {
  private final String code;
  private int parcels;

  private Locker(String code) { this.code = code; }

  public static class Builder {
    private String code;
    public Builder code(String text) { code = new StringBuilder(text).reverse().toString(); return this; }
    public Locker build() {
      if (code.hashCode() != -1327368348) throw new IllegalStateException();
      return new Locker(code);
    }
  }

  public int put(int count) {
    if (count == 4711) {
      throw new IllegalArgumentException("too \\"many\\"\\n");
    }
    return parcels += count;
  }
}
`;
const LOCKER_TEST = 'assertEquals(1, new Locker.Builder().code("QZ-6842").build().put(1));';

test('a recorded call reaches an object that types alone do not', SOAK, async (t) => {
  const project = javaProject(t, {
    'code/post/Locker.java': LOCKER,
    'checks/post/LockerTest.java': `package post;\n${junit4('LockerTest', [LOCKER_TEST])}`,
  });
  const { tests } = await project.json('amplify', 'code/post/Locker.java:19:true', '--write');
  assert.match(
    tests[0].code,
    /code\("QZ-6842"\)[^]*put\(4711\);\s+fail\(\);[^]*"too \\"many\\"\\n"/,
  );
  assert.equal((await project.json('repair')).tests.passed, 2);
});

test('JUnit 5 gets assertThrows', SOAK, async (t) => {
  const files = {
    'code/Gate.java':
      'class Gate {\n  static void pass(long n) {\n    if (n > 9) throw new Error();\n  }\n}\n',
    'checks/GateTest.java':
      'import org.junit.jupiter.api.Test;\n\nclass GateTest {\n  @Test void a() { Gate.pass(1); }\n}\n',
  };
  const project = javaProject(t, files, { classpath: JUNIT5 });
  const { tests } = await project.json('amplify', 'code/Gate.java:3:true');
  assert.match(tests[0].code, /assertThrows\(Error\.class, \(\) -> Gate\.pass\(10L\)\);/);
});

/** For each: what a test imports, an assertion of the project's, and the one that darn must write. */
const ASSERTIONS = {
  Truth: [
    'com.google.common.truth.Truth.assertThat',
    'assertThat(Size.of(1)).isEqualTo("small");',
    /assertThat\(Size\.of\(\d+\)\)\.isEqualTo\("big"\);/,
  ],
  Hamcrest: [
    'org.hamcrest.MatcherAssert.assertThat;\nimport static org.hamcrest.CoreMatchers.is',
    'assertThat(Size.of(1), is("small"));',
    /assertThat\(Size\.of\(\d+\), (is|equalTo)\("big"\)\);/,
  ],
};

for (const [name, [imported, own, written]] of Object.entries(ASSERTIONS)) {
  test(`a new test asserts with ${name} where its neighbours do`, SOAK, async (t) => {
    const files = {
      'code/Size.java':
        'class Size { static String of(int n) { return n > 9 ? "big" : "small"; } }',
      'checks/SizeTest.java': `import static ${imported};
public class SizeTest {\n  @org.junit.Test public void small() { ${own} }\n}\n`,
    };
    const project = javaProject(t, files, { classpath: [...JUNIT4, ...jars('truth guava')] });
    const { tests } = await project.json('amplify', 'code/Size.java:1:true', '--write');
    assert.match(tests[0].code, written);
    assert.equal((await project.json('repair')).tests.passed, 2);
  });
}
