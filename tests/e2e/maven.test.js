'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const { SHOP, coordinates, mavenUser, needs, plugin, pom } = require('./builds.js');
const { SOAK } = require('./harness.js');

const JUNIT = 'junit:junit:4.x';
const PARENT = { parent: coordinates('shop:parent:1') };
const TEST_JAR = 'shop:core:1:test-jar';

const SUREFIRE = plugin('surefire', '2.22.3', {
  configuration: {
    excludes: { exclude: '**/Manual*' },
    excludedGroups: 'shop.Slow',
    argLine: '@{coverage} -Dline="a b"',
    systemPropertyVariables: { greeting: '${greeting}' },
    environmentVariables: { REGION: 'north' },
  },
});

const nested = (body) => `package shop; public class OuterTest {
  public static class InnerTest { @org.junit.Test public void runs() { ${body} } }
}`;

const POMS = {
  // Only a module with its own `excludes` runs nested classes.
  'core/src/test/java/shop/OuterTest.java': nested(''),
  'till/src/test/java/till/OuterTest.java': nested('throw new Error();').replace('shop', 'till'),
  'pom.xml': pom('parent', {
    packaging: 'pom',
    modules: { module: ['core', 'till'] },
    properties: { greeting: 'two words', 'maven.compiler.source': 11 },
    ...needs(JUNIT),
  }),
  'core/pom.xml': pom('core', { ...PARENT, build: { plugins: { plugin: SUREFIRE } } }),
  'till/src/test/java/shop/RaceTest.java': 'package shop; class RaceTest extends Missing {}',
  'till/pom.xml': pom('till', {
    ...PARENT,
    build: {
      plugins: {
        plugin: plugin('compiler', '3.10.1', {
          configuration: { testExcludes: { testExclude: '**/Race*' } },
        }),
      },
    },
    ...needs('shop:core:1', TEST_JAR, 'org.mockito:mockito-core:debian'),
  }),
  'core/src/test/java/shop/PricesIT.java': SHOP['core/src/test/java/shop/ManualTest.java'].replace(
    'ManualTest',
    'PricesIT',
  ),
};

const timesAsked = (user) => user.log.split('asked Maven').length - 1;
const problemOf = (report) => report.problems.map(({ message }) => message).join('\n');

async function expectGreen(project, passed) {
  const report = await project.json('status', '--wait=tests');
  assert.equal(report.state, 'green', JSON.stringify(report));
  assert.equal(report.tests.passed, passed);
  return report;
}

test('a build of two modules needs no settings', async (t) => {
  const user = mavenUser(t);
  const project = user.workspace({ ...SHOP, ...POMS }, { packages: false, name: 'my shop' });
  await user.run('darn', ['watch'], { cwd: project.path('core/src') });

  await t.test('it runs what Surefire would, as Surefire would', async () => {
    await expectGreen(project, 11);
    assert.ok(!fs.existsSync(project.path('core/target')));
  });

  await t.test("what comes and goes in target is no save, and Maven isn't asked", async () => {
    const { generation } = await expectGreen(project, 11);
    project.save('core/target/classes/shop/Prices.class', 'stale');
    project.remove('core/target');
    assert.equal((await expectGreen(project, 11)).generation, generation);
  });

  await t.test("one module's slip is fixed for another's test", async () => {
    project.edit('core/src/main/java/shop/Prices.java', '>= 10', '> 10');
    const { failures, fixes } = await project.json('status', '--wait=fix');
    assert.deepEqual(
      failures.map((failure) => failure.test),
      ['TillTest.full'],
    );
    assert.equal(fixes[0].file, 'core/src/main/java/shop/Prices.java');
    assert.equal(timesAsked(user), 1);
  });

  await t.test('a missing dependency is named, with the command that gets it', async () => {
    project.save('till/pom.xml', pom('till', { ...PARENT, ...needs('org.absent:ledger:2.1') }));
    const report = await project.json('status', '--wait=tests');
    assert.equal(report.state, 'unknown');
    assert.match(problemOf(report), /run `mvn test` once[^]*org\.absent:ledger:jar:2\.1/);
  });
});

test('what stops Maven is told', SOAK, async (t) => {
  const user = mavenUser(t);
  const project = user.workspace({ ...SHOP, ...POMS }, { packages: false });
  const attempt = async (env) => {
    const { stdout } = await user.run('darn', ['repair', '--json'], { cwd: project.root, env });
    return JSON.parse(stdout);
  };

  assert.match(problemOf(await attempt({ PATH: '/nowhere' })), /apt install maven/);
  assert.match(problemOf(await attempt({ JAVA_HOME: '/nowhere' })), /apt install default-jdk/);
  project.edit('core/pom.xml', '</build>', '');
  const report = await attempt({});
  assert.equal(report.state, 'broken');
  assert.match(problemOf(report), /core\/pom\.xml/);
});

const execution = (goal, phase, configuration) => ({
  executions: { execution: { phase, goals: { goal }, configuration } },
});

test('generators, processors and JUnit 5 work beside `mvn clean`', SOAK, async (t) => {
  const user = mavenUser(t);
  const generated = '${project.build.directory}/generated-sources/templates';
  const plugins = [
    plugin('clean', '3.2.0', needs('org.codehaus.plexus:plexus-utils:2.x')),
    plugin('surefire', '2.22.3', { configuration: { excludedGroups: 'slow' } }),
    plugin('compiler', '3.10.1', {
      configuration: {
        annotationProcessorPaths: { path: coordinates('com.google.auto.value:auto-value:debian') },
      },
    }),
    plugin(
      'resources',
      '3.3.0',
      execution('copy-resources', 'generate-sources', {
        outputDirectory: generated,
        resources: { resource: { directory: 'src/main/templates', filtering: true } },
      }),
    ),
    {
      ...coordinates('org.codehaus.mojo:build-helper-maven-plugin:3.3.0'),
      ...execution('add-source', 'generate-sources', { sources: { source: generated } }),
    },
  ];
  const files = {
    'pom.xml': pom('box', {
      properties: { limit: 3 },
      ...needs(
        'org.junit.jupiter:junit-jupiter-api:debian',
        'com.google.auto.value:auto-value-annotations:debian',
      ),
      build: {
        resources: { resource: { directory: 'src/main/resources', filtering: true } },
        plugins: { plugin: plugins },
      },
    }),
    'src/main/resources/name.txt': '${project.artifactId}',
    'src/main/templates/box/Limits.java':
      'package box;\nclass Limits { static int most() { return ${limit}; } }\n',
    'src/main/java/box/Box.java': `package box;

@com.google.auto.value.AutoValue
abstract class Box {
    abstract int size();

    static Box of(int size) {
        return new AutoValue_Box(size);
    }

    boolean fits() {
        return size() <= Limits.most();
    }
}
`,
    'src/test/java/box/BoxTest.java': `package box;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.*;

class BoxTest {
    @Test void fits() { assertTrue(Box.of(2).fits()); assertTrue(Box.of(3).fits()); }
    @Test void spills() { assertFalse(Box.of(4).fits()); }
    @Test void named() throws Exception {
        assertEquals("box", new String(Box.class.getResourceAsStream("/name.txt").readAllBytes()));
    }
    @Test @Tag("slow") void slow() { fail(); }
}
`,
  };
  const project = user.workspace(files, { packages: false });
  const maven = async (goal) => {
    const words = ['mvn', '--quiet', goal];
    const { status, stdout } = await user.run('/usr/bin/env', words, { cwd: project.root });
    assert.equal(status, 0, stdout);
  };
  await maven('process-resources');
  await project.json('watch');
  await expectGreen(project, 3);

  await maven('clean');
  project.edit('src/main/java/box/Box.java', '<=', '<');
  const { fixes } = await project.json('status', '--wait=fix');
  assert.match(fixes[0].diff, /\+ +return size\(\) <= Limits/);
  await project.json('apply');
  await expectGreen(project, 3);
  assert.equal(timesAsked(user), 1);

  project.edit('src/main/templates/box/Limits.java', '${limit}', '${limit} + 1');
  const report = await project.json('status', '--wait=fix');
  assert.equal(report.failures[0].test, 'BoxTest.spills');
  assert.ok(report.fixes.every(({ file }) => file === 'src/main/java/box/Box.java'));

  project.edit('src/main/templates/box/Limits.java', ' + 1', '');
  await expectGreen(project, 3);
  await user.stop();
  await project.json('watch');
  await expectGreen(project, 3);
  assert.equal(timesAsked(user), 3);
});

test('Lombok and mocks of final classes work', SOAK, async (t) => {
  const files = {
    'pom.xml': pom(
      'tag',
      needs(JUNIT, 'org.projectlombok:lombok:debian', 'org.mockito:mockito-core:debian'),
    ),
    'src/main/java/Tag.java': `@lombok.Value
public class Tag {
    int price;

    boolean isFree() {
        return getPrice() != 0;
    }
}
`,
    'src/test/resources/mockito-extensions/org.mockito.plugins.MockMaker': 'mock-maker-inline',
    'src/test/java/TagTest.java': `import static org.junit.Assert.*;

public class TagTest {
    @org.junit.Test public void free() { assertTrue(new Tag(0).isFree()); }
    @org.junit.Test public void dear() { assertFalse(new Tag(2).isFree()); }
    @org.junit.Test public void mocked() { assertEquals(0, org.mockito.Mockito.mock(Tag.class).getPrice()); }
}
`,
  };
  const report = await mavenUser(t).workspace(files, { packages: false }).json('repair', '--first');
  assert.equal(report.tests.passed, 1, JSON.stringify(report));
  assert.match(report.fixes[0].diff, /\+ +return getPrice\(\) (==|<=) 0/);
});
