// The Java runner: frameworks, troublesome tests, compile errors, encodings and selection.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { SOAK } = require('./harness.js');
const { JUNIT4, JUNIT5, javaProject, junit4 } = require('./java.js');

const NO_SEARCH = '[search]\nbackground = false\n';

const failures = (report) =>
  Object.fromEntries(report.failures.map((failure) => [failure.test, failure.message]));

/** Much of what a probe or a switch could upset, all of which must still compile and run. */
const AWKWARD = `import java.util.*;
import java.util.function.*;
public class Awkward {
  static final int TWO = 1 < 2 ? 2 : 3;
  enum Kind { A(1) { int n() { return 5; } }, B(2); final int m; Kind(int m) { this.m = m; } int n() { return m; } }
  record Pair(int a, int b) { Pair { if (a > b) throw new IllegalArgumentException(); } }
  interface Sized { int LEAST = 0; default int size() { return LEAST; } }
  static class Base { Base(int x) {} }
  static class Child extends Base { final int y; Child() { this(1); } Child(int x) { super(x + 1); y = x; } }
  static int table;
  static { for (int i = 0; i < 3; i++) table += i; }
  static int all(Object o) {
    int sum;
    if (!(o instanceof String s) || s.isEmpty()) return -1;
    while (true) { if (s.length() > 0) { sum = 1; break; } }
    outer: for (int i = 0, j = 3; i < j; i++, j--) for (;;) continue outer;
    switch (s.length()) { case TWO: case 3: sum++; default: sum += 2; }
    sum += switch (Kind.A) { case A -> Kind.A.n(); case B -> { yield 0; } };
    List<Integer> seen = new ArrayList<>();
    Consumer<Integer> add = x -> seen.add(x);
    Runnable none = () -> {};
    do add.accept(sum); while (seen.size() < 2);
    try (var in = new Scanner("7")) { sum += in.nextInt(); } finally { none.run(); }
    synchronized (seen) { sum += new Sized() { int k = 4; public int size() { return k; } }.size(); }
    return sum + table + new Child().y + new Pair(1, 2).b() + """
      ab""".length();
  }
}
`;

test('JUnit 3, 4 and 5 run side by side, and no test takes the runner down', async (t) => {
  const project = javaProject(
    t,
    {
      'code/Awkward.java': AWKWARD,
      'code/Trouble.java': `public class Trouble {
        static int count;
        static int next() { return ++count; }
        static int deep(int n) { return deep(n + 1) + 1; }
        static long[] huge() { return new long[Integer.MAX_VALUE - 8]; }
        static void quit() { System.exit(3); }
      }`,
      'checks/Three.java': `public class Three extends junit.framework.TestCase {
        public void testCount() { assertEquals(1, Trouble.next()); }
        public void testAwkward() { assertEquals(28, Awkward.all("ab")); }
      }`,
      'checks/Base.java': `public abstract class Base {
        @org.junit.Test public void inherited() { org.junit.Assert.assertEquals(1, Trouble.next()); }
      }`,
      'checks/Four.java': `import org.junit.*;
      public class Four extends Base {
        @Test public void overflows() { Trouble.deep(0); }
        @Test public void exhausts() { Trouble.huge(); }
        @Test public void exits() { Trouble.quit(); }
        @Test(timeout = 50) public void sleeps() throws Exception { Thread.sleep(60_000); }
        @Ignore @Test public void ignored() {}
      }`,
      'checks/Rows.java': `import org.junit.runners.Parameterized;
      @org.junit.runner.RunWith(Parameterized.class) public class Rows {
        @Parameterized.Parameters public static Object[] rows() { return new Object[] {1, 2}; }
        @Parameterized.Parameter public int n;
        @org.junit.Test public void odd() { org.junit.Assert.assertEquals(1, n % 2); }
      }`,
      'checks/Alike.java': `import org.junit.runners.Parameterized;
      @org.junit.runner.RunWith(Parameterized.class) public class Alike {
        @Parameterized.Parameters(name = "row") public static Object[] rows() { return new Object[] {0, 1, 2, 3}; }
        @Parameterized.Parameter public int n;
        @org.junit.Test public void odd() {
          org.junit.Assume.assumeTrue(n > 0);
          org.junit.Assert.assertEquals(1, n % 2);
        }
      }`,
      'checks/Sized.java': `public class Sized extends junit.framework.TestCase {
        final int size;
        public Sized(String name) { this(name, 1); }
        Sized(String name, int size) { super(name); this.size = size; }
        public void testSmall() { assertEquals(1, size); }
        public class Part extends junit.framework.TestCase {
          Part() { super("testPart"); }
          public void testPart() { fail(); }
        }
      }`,
      'checks/Gathering.java': `public class Gathering {
        public static junit.framework.Test suite() {
          junit.framework.TestSuite suite = new junit.framework.TestSuite();
          suite.addTest(new Sized("testSmall", 2));
          suite.addTest(new Sized("testSmall").new Part());
          suite.addTest(Repeated.suite());
          return suite;
        }
      }`,
      'checks/Five.java': `import org.junit.jupiter.api.*;
      import org.junit.jupiter.params.*;
      class Five {
        @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2})
        void odd(int n) { Assertions.assertEquals(1, n % 2); }
        @Nested class Inner { @Test void counts() { Assertions.assertEquals(1, Trouble.next()); } }
        @Disabled @Test void disabled() {}
        static class ApartTest { @Test void fails() { Assertions.fail(); } }
        static class Fixture { @Test void fails() { Assertions.fail(); } }
      }`,
      'checks/Groups.java': `import org.junit.jupiter.api.*;
      abstract class Groups { @Nested class Inner { @Test void fails() { Assertions.fail(); } } }`,
      'checks/Heir.java': 'class Heir extends Groups {}',
      'checks/Bridged.java': `public class Bridged {
        public static junit.framework.Test suite() { return new junit.framework.JUnit4TestAdapter(Bridged.class); }
        @org.junit.Test public void fails() { org.junit.Assert.fail(); }
      }`,
      'checks/Decorated.java': `import junit.framework.*;
      public class Decorated extends TestCase {
        public static Test suite() {
          return new junit.extensions.TestSetup(new TestSuite(Decorated.class)) {
            protected void tearDown() { fail("untidy"); }
          };
        }
        public void testPasses() {}
      }`,
      'checks/Member.java': `public class Member extends junit.framework.TestCase {
        static int mode;
        public void testMode() { assertEquals(0, mode); }
        public static class FixtureTest { @org.junit.Test public void fails() { fail(); } }
      }`,
      'checks/Hooked.java': `@org.junit.runner.RunWith(org.junit.runners.Suite.class)
      @org.junit.runners.Suite.SuiteClasses(Member.class) public class Hooked {
        @org.junit.BeforeClass public static void set() { Member.mode = 1; }
      }`,
      'checks/Wrapped.java': `public class Wrapped {
        public static junit.framework.Test suite() {
          return new junit.extensions.TestSetup(new junit.framework.TestSuite(Member.class)) {
            protected void setUp() { Member.mode = 2; }
          };
        }
      }`,
      'checks/Repeated.java': `import junit.framework.*;
      public class Repeated extends TestCase {
        static int runs;
        public static Test suite() { return new junit.extensions.RepeatedTest(new TestSuite(Repeated.class), 3); }
        public void testAlways() {}
        public void testOnce() { assertTrue(++runs != 2); }
      }`,
      'checks/All.java': `@org.junit.runner.RunWith(org.junit.runners.Suite.class)
      @org.junit.runners.Suite.SuiteClasses({Hooked.class, Member.class}) public class All {}`,
      'code/shop/goods/Tea.java': 'package shop.goods; class Tea {}',
      'checks/Scanning.java': junit4('Scanning', [
        `String folder = getClass().getClassLoader().getResource("shop/").getPath();
        assertArrayEquals(new String[] {"Tea.class"}, new java.io.File(folder, "goods").list());`,
      ]),
    },
    { classpath: [...JUNIT4, ...JUNIT5], settings: NO_SEARCH },
  );
  await project.json('watch');
  const report = await project.json('status', '--wait');
  const failed = failures(report);

  assert.deepEqual(report.failures.map((failure) => failure.test).sort(), [
    'Alike.odd[2]',
    'Bridged.fails',
    'Five.ApartTest.fails',
    'Five.odd[2]',
    'Four.exhausts',
    'Four.exits',
    'Four.overflows',
    'Four.sleeps',
    'Groups.Inner.fails',
    'Member.testMode',
    'Member.testMode',
    'Repeated.testOnce',
    'Rows.odd[1]',
    'Sized.Part.testPart',
    'Sized.testSmall',
    'finishing checks/Decorated.java',
  ]);
  assert.match(failed['Four.exhausts'], /OutOfMemoryError/);
  assert.match(failed['Four.exits'], /System\.exit\(3\)/);
  assert.match(failed['Four.overflows'], /StackOverflowError/);
  assert.match(failed['Four.sleeps'], /timed out/);
  assert.deepEqual([report.tests.passed, report.tests.skipped], [13, 3]);
  assert.deepEqual(report.problems ?? [], []);
});

test('a save reruns what it reaches, and its fix applies byte for byte', async (t) => {
  const latin1 = (text) => Buffer.from(text.replaceAll('\n', '\r\n'), 'latin1');
  const price = (operator) =>
    latin1(`public class Price {
  static final int FREE_FROM = 50; // en euros, à peu près
  static String label(int total) {
    return total ${operator} FREE_FROM ? "livré" : "dû";
  }
  static int twice(int n) {
    return 2 * n;
  }
}
`);
  const project = javaProject(
    t,
    {
      'code/Price.java': price('>='),
      'checks/Helper.java': 'class Helper { static int four() { return 4; } }',
      'checks/LabelTest.java': junit4('LabelTest', [
        'assertEquals("livr\\u00e9", Price.label(50)); assertEquals(5, Price.label(99).length());',
        'assertEquals("d\\u00fb", Price.label(49));',
      ]),
      'checks/TwiceTest.java': junit4('TwiceTest', [
        'assertEquals(Helper.four(), Price.twice(2));',
      ]),
      'checks/LimitTest.java': junit4('LimitTest', ['assertEquals(50, Price.FREE_FROM);']),
    },
    { settings: 'encoding = ISO-8859-1\n' },
  );
  const saved = (file, content, wait = '--wait=tests') => {
    project.save(file, content);
    return project.json('status', wait);
  };
  await project.json('watch');
  assert.equal((await project.json('status', '--wait')).state, 'green');
  assert.deepEqual(Object.keys((await project.json('mutants')).files), ['code/Price.java']);

  const red = await saved('code/Price.java', price('>'), '--wait=fix');
  assert.deepEqual([red.state, red.tests.ran], ['red', 2]);
  await project.json('apply', red.fixes[0].id);
  assert.deepEqual(project.read('code/Price.java', null), price('>='));

  const broken = await saved('code/Price.java', price('>= "7" +'));
  assert.equal(broken.state, 'broken');
  assert.deepEqual(
    [broken.problems[0].file, broken.problems[0].line, broken.problems[0].column],
    ['code/Price.java', 4, 18],
  );
  assert.match(broken.problems[0].message, /bad operand types/);

  // The compiler copies a constant into the classes that read it.
  const text = price('>=').toString('latin1');
  const copied = await saved('code/Price.java', Buffer.from(text.replace('50', '51'), 'latin1'));
  assert.ok('LimitTest.t0' in failures(copied));

  project.save('code/Price.java', price('>='));
  const helped = await saved(
    'checks/Helper.java',
    'class Helper { static int four() { return 5; } }',
  );
  assert.deepEqual(Object.keys(failures(helped)), ['TwiceTest.t0']);

  const misread = await saved('darn.conf', project.read('darn.conf').replace('8859-1', '8859-5'));
  assert.ok('LabelTest.t0' in failures(misread));
});

test('services that a processor lists outlast a save of their interface', async (t) => {
  const project = javaProject(
    t,
    {
      'tools/Lister.java': `import java.util.Set;
      import javax.annotation.processing.*;
      import javax.lang.model.element.*;
      @SupportedAnnotationTypes("java.lang.Deprecated") public class Lister extends AbstractProcessor {
        public boolean process(Set<? extends TypeElement> marks, RoundEnvironment round) {
          if (marks.isEmpty()) return false;
          var output = javax.tools.StandardLocation.CLASS_OUTPUT;
          try (var out = processingEnv.getFiler().createResource(output, "", "META-INF/services/Plugin").openWriter()) {
            for (Element one : round.getElementsAnnotatedWith(Deprecated.class)) out.write(one + "\\n");
          } catch (java.io.IOException e) { throw new IllegalStateException(e); }
          return false;
        }
      }`,
      'tools/META-INF/services/javax.annotation.processing.Processor': 'Lister\n',
      'code/Plugin.java': 'public interface Plugin {}',
      'code/Left.java': '@Deprecated public class Left implements Plugin {}',
      'code/Right.java': '@Deprecated public class Right implements Plugin {}',
      'checks/Both.java': junit4('Both', [
        'assertEquals(2, ServiceLoader.load(Plugin.class).stream().count());',
      ]),
    },
    { settings: `processor_path = tools\n${NO_SEARCH}` },
  );
  execFileSync('javac', ['-proc:none', project.path('tools/Lister.java')]);
  const state = async () => (await project.json('status', '--wait')).state;
  await project.json('watch');
  assert.equal(await state(), 'green');
  project.edit('code/Plugin.java', '{}', '{ /* any */ }');
  assert.equal(await state(), 'green');
  project.edit('code/Right.java', '@Deprecated ', '');
  assert.equal(await state(), 'red');
});

test('a loop without end is repaired, and no test or helper is edited', SOAK, async (t) => {
  const project = javaProject(t, {
    'code/Digits.java': `class Digits {
      static int count(int n) { int count = 0; while (n >= 0) { n /= 10; count++; } return count; }
    }`,
    'checks/Helper.java': 'class Helper { static int of(int n) { return Digits.count(n); } }',
    'checks/DigitsTest.java': junit4('DigitsTest', [
      'assertEquals(3, Helper.of(120)); assertEquals(1, Helper.of(1));',
    ]),
  });
  const { fixes } = await project.json('repair', '--timeout', '60');

  assert.equal(fixes[0].description, 'replace `>=` with `>`');
  assert.deepEqual([...new Set(fixes.map((fix) => fix.file))], ['code/Digits.java']);
});

test('what is missing is named, with the command that gets it', async (t) => {
  const files = { 'checks/ATest.java': junit4('ATest', ['']) };
  const problem = async (options) =>
    (await javaProject(t, files, options).json('repair')).problems[0].message;

  assert.match(await problem({ env: { JAVA_HOME: '/nowhere' } }), /apt install default-jdk/);
  assert.match(
    await problem({ classpath: [JUNIT4[1]] }),
    /org\.junit does not exist.*apt install junit4/s,
  );
  assert.match(await problem({ classpath: ['lib/gone.jar'] }), /lib\/gone\.jar/);
});
