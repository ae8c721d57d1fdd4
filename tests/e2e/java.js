// What the Java tests share: a plain folder with Debian's JUnit, described by darn.conf.
'use strict';

const { User } = require('./harness.js');

const jars = (names) => names.split(' ').map((name) => `/usr/share/java/${name}.jar`);

const JUNIT4 = jars('junit4 hamcrest');
const JUNIT5 = jars(
  'junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons ' +
    'junit-platform-engine junit-platform-launcher opentest4j apiguardian-api univocity-parsers',
);

/** Sources go in `code` and tests in `checks`, which no convention would give away. */
function javaProject(t, files, { classpath = JUNIT4, settings = '', env } = {}) {
  const conf = `[java]\nsources = code\ntests = checks\nclasspath = ${classpath.join(';')}\n`;
  return new User(t, env).workspace(
    { 'darn.conf': conf + settings, ...files },
    { packages: false, git: true },
  );
}

/** A JUnit 4 class with a test for each body. */
function junit4(name, bodies) {
  const tests = bodies.map((body, i) => `  @org.junit.Test public void t${i}() { ${body} }\n`);
  const head = 'import static org.junit.Assert.*;\nimport java.util.*;\n';
  return `${head}public class ${name} {\n${tests.join('')}}\n`;
}

module.exports = { JUNIT4, JUNIT5, jars, javaProject, junit4 };
