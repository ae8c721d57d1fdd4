// For each operator, a Java program that it is the repair of.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOAK } = require('./harness.js');
const { javaProject, junit4 } = require('./java.js');

// Each has the members of a class `C`, with `⟦wrong¦right⟧` in them, and then its tests.
const CLASS_LEVEL = {
  JTI: [
    'private int size;\nC(int size) { ⟦¦this.⟧size = size; }\nint size() { return size; }',
    'assertEquals(3, new C(3).size()); assertEquals(8, new C(8).size());',
  ],
  JTD: [
    'private int step = 1;\nint next(int step) { return 10 * ⟦this.¦⟧step; }',
    'assertEquals(30, new C().next(3)); assertEquals(70, new C().next(7));',
  ],
  JSI: [
    'private ⟦¦static ⟧int made;\nfinal int id;\nC() { id = ++made; }',
    'int first = new C().id; assertEquals(first + 1, new C().id); assertEquals(first + 2, new C().id);',
  ],
  JSD: [
    'private ⟦static ¦⟧String name;\nC(String given) { name = given; }\nString name() { return name; }',
    'C a = new C("a"), b = new C("b"); assertEquals("a", a.name()); assertEquals("b", b.name());',
  ],
  JID: [
    'String[] notes⟦ = {"none"}¦⟧;\nboolean isNoted() { return true; }',
    'assertNull(new C().notes);',
  ],
  JDC: [
    'String first, last;\n⟦C() { first = "?"; last = "?"; }\n¦⟧int size() { return 0; }',
    'C c = new C(); assertTrue(c.first == null && c.last == null);',
  ],
  EOA: [
    'private int[] kept;\nvoid keep(int[] items) { kept = items⟦¦.clone()⟧; }\nint[] kept() { return kept; }',
    'int[] a = {4, 5}; C c = new C(); c.keep(a); a[0] = 9; assertArrayEquals(new int[] {4, 5}, c.kept());',
  ],
  EOC: [
    'static boolean same(String a, String b) { return ⟦a == b¦a.equals(b)⟧; }',
    'assertTrue(C.same(new String("x"), "x"));',
    'assertFalse(C.same("x", "y")); assertFalse(C.same("xy", "x")); assertFalse(C.same("x", "X"));',
  ],
  EAM: [
    'static int left(java.awt.Point at) { return (int) at.⟦getY¦getX⟧(); }',
    'assertEquals(2, C.left(new java.awt.Point(2, 7))); assertEquals(5, C.left(new java.awt.Point(5, 1)));',
  ],
  EMM: [
    'static void widen(Box box, int to) { box.⟦setHeight¦setWidth⟧(to); }\n' +
      'static class Box { int w, h; void setWidth(int v) { w = v; } void setHeight(int v) { h = v; } }',
    'C.Box b = new C.Box(); C.widen(b, 4); assertEquals(4, b.w); assertEquals(0, b.h);',
    'C.Box b = new C.Box(); b.setHeight(2); assertEquals(2, b.h);',
  ],
};

/** A method `f(int a, int b)`, and what it gives for some arguments. */
const method = (type, body, ...rows) => [
  `static ${type} f(int a, int b) {\n${body}\n}`,
  ...rows.map(([a, b, result]) => `assertTrue(C.f(${a}, ${b}) == ${result});`),
];

const METHOD_LEVEL = {
  AODU: method('int', 'return ⟦-¦⟧a * 3;', [2, 0, 6], [-5, 1, -15]),
  AODS: method('int', 'int c = a⟦++¦⟧;\nreturn a * c + a * b;', [3, 2, 15], [5, 7, 60]),
  AOIS: method('int', 'return a⟦¦++⟧ * 70 + a * a;', [1, 0, 74], [2, 9, 149], [5, 3, 386]),
  AOIU: method('int', 'return Math.max(⟦¦-⟧a, 0);', [-2, 0, 2], [5, 1, 0]),
  AORB: method('int', 'return a ⟦+¦*⟧ b;', [2, 5, 10], [3, 4, 12]),
  AORS: method('int', 'a⟦--¦++⟧;\nreturn a;', [2, 5, 3], [7, 4, 8]),
  ASRS: method('int', 'a ⟦-=¦*=⟧ b;\nreturn a;', [2, 5, 10], [3, 4, 12]),
  COD: method('int', 'boolean big = a > b;\nreturn ⟦!¦⟧big ? 4 : 9;', [2, 1, 4], [1, 1, 9]),
  COI: method('int', 'return ⟦¦!⟧Character.isDigit(a) ? b : 0;', [65, 3, 3], [49, 3, 0]),
  COR: method('boolean', 'return a > 0 ⟦||¦&&⟧ b > 0;', [1, 0, false], [0, 1, false], [1, 1, true]),
  ROR: method('boolean', 'return a ⟦<¦<=⟧ b;', [1, 1, true], [1, 2, true], [2, 1, false]),
  SOR: method('int', 'return a ⟦>>¦<<⟧ b;', [1, 3, 8], [3, 2, 12]),
  LOR: method('int', 'return a ⟦|¦&⟧ b;', [6, 3, 2], [12, 10, 8]),
  LOI: method('int', 'return a & ⟦¦~⟧b;', [6, 3, 4], [12, 10, 4], [1, 2, 1], [7, 1, 6]),
  LOD: method('int', 'return a & ⟦~¦⟧b;', [6, 3, 2], [12, 10, 8]),
  CDL: method('int', 'return a⟦ + 1¦⟧;', [6, 3, 6], [12, 10, 12]),
  ODL: method('int', 'return a * a⟦ / (b + 7)¦⟧;', [6, 3, 36], [5, 10, 25]),
  SDL: method(
    'int',
    'int c = a;\n⟦c = Integer.reverse(c);\n¦⟧return c + c;',
    [6, 3, 12],
    [5, 1, 10],
  ),
  VDL: method('int', 'return a * a⟦ - b¦⟧;', [6, 3, 36], [5, 10, 25]),
};

const REAL_SLIPS = {
  overload: [
    'static int find(String text, int from) { return text.indexOf("a"⟦¦, from⟧); }',
    'assertEquals(2, C.find("aba", 1)); assertEquals(0, C.find("aba", 0)); assertEquals(4, C.find("abaca", 3));',
  ],
  division: method('double', 'return ⟦¦(double) ⟧a / b;', [1, 2, 0.5], [9, 4, 2.25]),
  overflow: method('long', 'return ⟦¦(long) ⟧a * b;', [65536, 65536, '1L << 32'], [2, 3, 6]),
  widening: [
    'static double sum(double[] all) {\n⟦int¦double⟧ sum = 0;\nfor (double x : all) sum += x;\nreturn sum;\n}',
    'assertEquals(0.75, C.sum(new double[] {0.5, 0.25}), 0); assertEquals(3.5, C.sum(new double[] {1, 2.5}), 0);',
  ],
  getter: [
    'private List<String> names;\nList<String> getNames() { return names != null ? names : List.of("a"); }\n' +
      'int count() { return ⟦names¦getNames()⟧.size(); }',
    'assertEquals(1, new C().count());',
  ],
  guardedAccessor: [
    'int[][] cells;\nC(int[][] given) { cells = given; }\n' +
      'int width() { return cells.length > 0 ? cells[0].length : 0; }\n' +
      'int room(int used) { return ⟦cells[0].length¦width()⟧ - used; }',
    'assertEquals(-1, new C(new int[0][]).room(1));',
    'assertEquals(2, new C(new int[2][3]).room(1)); assertEquals(1, new C(new int[7][5]).room(4));',
  ],
  setter: [
    'int size, changes;\nvoid setSize(int to) { size = to; changes++; }\n' +
      'void grow(int to) { ⟦size = to * 2¦setSize(to * 2)⟧; }',
    'C c = new C(); c.grow(2); assertEquals(4, c.size); assertEquals(1, c.changes);',
  ],
  qualifiedField: [
    'private int minRow = 2, maxRow = 9;\nint last() { return this.⟦minRow¦maxRow⟧; }',
    'assertEquals(9, new C().last());',
  ],
  nullCheck: [
    'static boolean blank(String text) { return ⟦¦text == null || ⟧text.trim().isEmpty(); }',
    'assertTrue(C.blank(null));',
    'assertTrue(C.blank(" ")); assertFalse(C.blank("x"));',
  ],
  instanceOf: [
    'static boolean isLong(Object value) { return ⟦¦value instanceof String && ⟧((String) value).length() > 2; }',
    'assertFalse(C.isLong(1234));',
    'assertTrue(C.isLong("abc")); assertFalse(C.isLong("a"));',
  ],
  missingCall: [
    'static int distinct(int[] all) {\nSet<Integer> seen = new HashSet<>();\nint count = 0;\n' +
      'for (int x : all) {\nif (!seen.contains(x)) count++;\n⟦¦seen.add(x);\n⟧}\nreturn count;\n}',
    'assertEquals(2, C.distinct(new int[] {4, 4, 7, 4, 7})); assertEquals(1, C.distinct(new int[] {3, 3}));',
    'assertEquals(3, C.distinct(new int[] {1, 2, 3}));',
  ],
  range: [
    'static double mean(int[] all, int from, int to) {\ndouble sum = 0, count = 0;\n' +
      'for (int i = from; i < to; i++) sum += all[i];\n' +
      'for (⟦int i = 0; i < all.length¦int i = from; i < to⟧; i++) count++;\nreturn sum / count;\n}',
    'assertEquals(3, C.mean(new int[] {9, 2, 4, 9, 9}, 1, 3), 0); assertEquals(5, C.mean(new int[] {1, 1, 5, 1}, 2, 3), 0);',
  ],
};

const SLIP = /⟦([^¦]*)¦([^⟧]*)⟧/g;

/** A text with a diff of one hunk applied. */
function patched(text, diff) {
  const lines = diff.slice(diff.indexOf('\n@@')).split('\n').slice(2, -1);
  const side = (other) => lines.flatMap((line) => (line[0] === other ? [] : line.slice(1)));
  return text.replace(side('+').join('\n'), () => side('-').join('\n'));
}

/** All the programs share one warm daemon, and each is repaired alone. */
async function repairEach(t, programs) {
  const named = (text, name) => text.replace(/\bC\b/g, name);
  const source = (name, side) =>
    named(`import java.util.*;\nclass C {\n${programs[name][0]}\n}\n`, name).replace(SLIP, side);
  const files = {};
  for (const [name, [, ...tests]] of Object.entries(programs)) {
    files[`code/${name}.java`] = source(name, '$1');
    files[`checks/${name}Test.java`] = named(junit4(`${name}Test`, tests), name);
  }
  const project = javaProject(t, files);
  for (const name of Object.keys(programs)) {
    await t.test(name, async () => {
      // A guard skips a constructor just as well, and is found sooner.
      const first = name === 'JDC' ? [] : ['--first'];
      const { fixes } = await project.json('repair', `checks/${name}Test.java`, ...first);
      assert.ok(fixes.length > 0, 'there is no fix');
      assert.equal(patched(source(name, '$1'), fixes[0].diff), source(name, '$2'));
    });
  }
}

test('each class-level operator is a repair', (t) => repairEach(t, CLASS_LEVEL));
test('a candidate that leaves a variable unassigned spoils no other', (t) =>
  repairEach(t, {
    Unassigned: [
      'static int zero(int n) { int twice; twice = 2 * n; if (twice == ⟦7¦0⟧) return 1; return 0; }',
      'assertEquals(1, C.zero(0));',
      'assertEquals(0, C.zero(1)); assertEquals(0, C.zero(7)); assertEquals(0, C.zero(-1));',
    ],
  }));
test('types are known beside class literals, diamonds, `var` and method references', (t) =>
  repairEach(t, {
    Modern: [
      'static int kept(List<Object> all, java.awt.Point at) {\nvar kind = String.class.getSimpleName();\n' +
        'Deque<Object> stack = new ArrayDeque<>();\nall.forEach(Objects::requireNonNull);\n' +
        'for (Object item : all) if (Integer.class.isInstance(item)) stack.push(item);\n' +
        'return kind.length() * stack.size() * (int) at.⟦getY¦getX⟧();\n}',
      'assertEquals(60, C.kept(List.of(2, "a", 5), new java.awt.Point(5, 7)));',
      'assertEquals(78, C.kept(List.of(3), new java.awt.Point(13, 2)));',
    ],
  }));
test('each method-level operator is a repair', SOAK, (t) => repairEach(t, METHOD_LEVEL));
test('slips that take types to repair', SOAK, (t) => repairEach(t, REAL_SLIPS));
