// The Java projects that the benchmarks run on, and how they are built and tested without darn.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { CACHE, filesIn, sha256, unpack } = require('./projects.js');

const MAIN = 'src/main/java';
const TESTS = 'src/test/java';
const TOOLS = path.join(__dirname, '..', 'java');

/**
 * Beside the members of a row in projects.js:
 * - `jars`: Debian's, beyond JUnit's
 * - `ignore`: tests that fail on Java 17
 * - `cast`: a call in the tests that is ambiguous on Java 17, and one that is not
 * - `lacking`: imports that Debian cannot supply. With it, each class keeps only its first test.
 */
const PROJECTS = {
  'commons-math': {
    debian: 'commons-math3',
    archive: 'commons-math3_3.6.1.orig.tar.xz',
    sha256: '16d940c11c48793214915b72201c35719acd1cb40278066b3c090165550fd992',
    remove: /^(pom\.xml|src\/(userguide|site))$/,
    jars: [],
    ignore: {
      'optimization/direct/CMAESOptimizerTest.java': 'testMaximize',
      'util/FastMathTest.java': 'checkMissingFastMathClasses',
    },
  },
  'commons-cli': {
    debian: 'libcommons-cli-java',
    archive: 'libcommons-cli-java_1.5.0.orig.tar.xz',
    sha256: '8dd2dae9c8b0c7ac242e281c2c48ca62cf736c21a2f11c0fe8ce7047e56c1ff4',
    remove: /^(pom\.xml|src\/site)$/,
    jars: [],
  },
  'commons-collections': {
    debian: 'libcommons-collections4-java',
    archive: 'libcommons-collections4-java_4.2.orig.tar.xz',
    sha256: 'e6b25f22128d2b5e6181d9736f313103e079366013f853061aba16e8d4feb729',
    remove: /^(pom\.xml|src\/site)$/,
    jars: ['commons-lang3', 'easymock', 'objenesis', 'byte-buddy'],
    cast: ['getCollection().toArray(null)', 'getCollection().toArray((Object[]) null)'],
  },
  javapoet: {
    debian: 'javapoet',
    archive: 'javapoet_1.13.0.orig.tar.xz',
    sha256: 'b2181f46a78d1362df6ce422a07d00a9320a195fc15d412f26479e4781ffb276',
    remove: /^pom\.xml$|\/(\w*Types\w*Test|File(Reading|Writing)Test|TestFiler)\.java$/,
    jars: [
      'truth',
      'guava',
      'jsr305',
      'mockito-core',
      'byte-buddy',
      'byte-buddy-agent',
      'objenesis',
    ],
    lacking: /com\.google\.testing\./,
  },
  'stream-lib': {
    debian: 'stream-lib',
    archive: 'stream-lib_2.9.8.orig.tar.gz',
    sha256: 'b2a48d89f150545eed41ca4cdfcc1ec4730a107b67b61ddede6bdf6ae4417d1e',
    remove: /^pom\.xml$|\/(GroupTreeTest|TDigestTest|TestAndGraphResults)\.java$/,
    jars: ['fastutil', 'guava', 'colt', 'commons-codec', 'commons-lang3', 'slf4j-api'],
    lacking: /org\.apache\.mahout\./,
  },
};

const COMMENTS_AND_LITERALS = /\/\/.*|\/\*[^]*?\*\/|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g;

/** The text with spaces for its comments and literals. */
const codeOf = (text) => text.replace(COMMENTS_AND_LITERALS, (part) => part.replace(/./g, ' '));

/** The members of a file's first class: `{start, end, code, head}`, the last up to any body. */
function membersOf(text) {
  const code = codeOf(text);
  const members = [];
  let depth = 0;
  let start;
  for (const { 0: mark, index } of code.matchAll(/[({});]/g)) {
    depth += '({'.includes(mark) - ')}'.includes(mark);
    if (start === undefined && mark === '{' && depth === 1) start = index + 1;
    if (depth === 0 && start !== undefined) break;
    const ends = mark === ';' || (mark === '}' && !/^\s*;/.test(code.slice(index + 1)));
    if (depth !== 1 || start === undefined || !ends) continue;
    const whole = code.slice(start, index + 1);
    const head = whole.replace(/@\w+\s*\([^)]*\)/g, '').split(/[{=;]/)[0];
    members.push({ start, end: index + 1, code: whole, head });
    start = index + 1;
  }
  return members;
}

const nameOf = ({ head }) => /(\w+)\s*(\(|$)/.exec(head)?.[1];

/** Without what needs a lacking import, and then without every test but the first. */
function firstTestOf(text, lacking) {
  const imports = [...text.matchAll(/^import .*\b(\w+);\r?\n/gm)].filter(([l]) => lacking.test(l));
  const members = membersOf(text);
  const gone = new Set();
  const names = new Set(imports.map(([, name]) => name));
  for (const name of names) {
    for (const member of members.filter(({ code }) => new RegExp(`\\b${name}\\b`).test(code))) {
      gone.add(member);
      names.add(nameOf(member));
    }
  }
  const tests = members.filter((member) => /@Test\b/.test(member.code) && !gone.has(member));
  const first = tests.find(({ code }) => !/@Ignore\b/.test(code));
  const isUsed = (test) => first?.code.includes(`${nameOf(test)}(`);
  for (const test of tests.filter((other) => other !== first && !isUsed(other))) gone.add(test);

  const cut = (rest, { start, end }) => rest.slice(0, start) + rest.slice(end);
  const kept = [...gone].sort((a, b) => b.start - a.start).reduce(cut, text);
  return imports.reduce((rest, [line]) => rest.replace(line, ''), kept);
}

function adapt(spec, tree) {
  for (const file of filesIn(`${tree}/${TESTS}`).filter((name) => name.endsWith('.java'))) {
    const [, ignored] = Object.entries(spec.ignore ?? {}).find(([end]) => file.endsWith(end)) ?? [];
    const text = fs.readFileSync(`${tree}/${TESTS}/${file}`, 'latin1');
    const adapted = spec.lacking
      ? firstTestOf(text, spec.lacking)
      : text.replace(`public void ${ignored}(`, '@org.junit.Ignore $&');
    fs.writeFileSync(
      `${tree}/${TESTS}/${file}`,
      spec.cast ? adapted.replace(...spec.cast) : adapted,
      'latin1',
    );
  }
}

function javac(classes, classpath, files) {
  const options = ['-nowarn', '-proc:none', '-encoding', 'UTF-8', '-cp', classpath.join(':')];
  execFileSync('javac', [...options, '-d', classes, ...files], { stdio: 'pipe' });
}

const sourcesIn = (tree, root) =>
  filesIn(`${tree}/${root}`).flatMap((file) => (file.endsWith('.java') ? `${root}/${file}` : []));

const classOf = (file) => file.replace(/^src\/\w+\/java\/|\.java$/g, '').replaceAll('/', '.');

const isAbstract = (text) => /^public abstract class/m.test(codeOf(text));

const jarsOf = (names) => ['junit4', 'hamcrest', ...names].map((it) => `/usr/share/java/${it}.jar`);

/** As `project` in projects.js, with its `jars`, its `resources` and the `conf` in its darn.conf. */
function javaProject(name) {
  const spec = PROJECTS[name];
  const jars = jarsOf(spec.jars);
  const absent = jars.find((jar) => !fs.existsSync(jar));
  if (absent) throw new Error(`${absent} is missing; run build-aux/setup --all`);

  const resources = ['src/main/resources', 'src/test/resources'];
  const lists = { sources: [MAIN], tests: [TESTS], resources, classpath: jars };
  const lines = Object.entries(lists).map(([key, items]) => `${key} = ${items.join(';')}\n`);
  const conf = `[java]\n${lines.join('')}`;
  const digest = sha256([spec.sha256, spec.remove, conf, firstTestOf].join('\0')).slice(0, 12);
  const tree = path.join(CACHE, `${name}-${digest}`);
  if (!fs.existsSync(tree)) {
    fs.rmSync(`${tree}.part`, { recursive: true, force: true });
    unpack(spec, `${tree}.part`);
    adapt(spec, `${tree}.part`);
    fs.writeFileSync(`${tree}.part/darn.conf`, conf);
    fs.renameSync(`${tree}.part`, tree);
  }
  return { name, tree, jars, resources, conf };
}

/** The class path of a plain run from a copy's root: the green classes, and ../java/OneTest. */
function plainClassPath({ tree, jars, resources }) {
  const classes = `${tree}.classes`;
  if (!fs.existsSync(classes)) {
    const files = [MAIN, TESTS].flatMap((root) => sourcesIn(tree, root));
    javac(`${classes}.part`, jars, [`${TOOLS}/OneTest.java`, ...files.map((f) => `${tree}/${f}`)]);
    fs.renameSync(`${classes}.part`, classes);
  }
  return [classes, ...resources, ...jars];
}

/** The test classes that a JVM can run, by Surefire's rule. */
const testClassesOf = ({ tree }) =>
  sourcesIn(tree, TESTS)
    .filter((file) => /(?<!Abstract|\/Bulk)Test\.java$/.test(file))
    .filter((file) => !isAbstract(fs.readFileSync(`${tree}/${file}`, 'latin1')))
    .map(classOf);

module.exports = {
  MAIN,
  TESTS,
  TOOLS,
  classOf,
  codeOf,
  javaProject,
  membersOf,
  plainClassPath,
  sourcesIn,
  testClassesOf,
};
