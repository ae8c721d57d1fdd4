'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const { REPOSITORY, SHOP } = require('./builds.js');
const { User } = require('./harness.js');

const BUILD = {
  'settings.gradle': "include 'core', 'till'\n",
  'build.gradle': `subprojects {
    apply plugin: 'java'
    repositories { maven { url 'file://${REPOSITORY}' } }
    dependencies { testImplementation 'junit:junit:4.x' }
}
`,
  'core/build.gradle': `task generate {
    def folder = file("$buildDir/generated")
    outputs.dir folder
    doLast { new File(folder, 'Stamp.java').text = 'public class Stamp { static int YEAR = 7; }' }
}
sourceSets.main.java.srcDir "$buildDir/generated"
compileJava.dependsOn generate

test {
    exclude '**/Manual*'
    useJUnit { excludeCategories 'shop.Slow' }
    jvmArgs '-Dline=a b'
    systemProperty 'greeting', 'two words'
    environment 'REGION', 'north'
}
`,
  'core/src/test/java/StampTest.java': `public class StampTest {
    @org.junit.Test public void year() { org.junit.Assert.assertEquals(7, Stamp.YEAR); }
}
`,
  'till/build.gradle': `dependencies {
    implementation project(':core')
    testImplementation project(':core').sourceSets.test.output
    testImplementation 'org.mockito:mockito-core:debian'
}
`,
};

test('a Gradle build of two projects needs no settings', async (t) => {
  const user = new User(t);
  const project = user.workspace({ ...SHOP, ...BUILD }, { packages: false, name: 'my shop' });
  await user.run('darn', ['watch'], { cwd: project.path('till/src') });
  const green = await project.json('status', '--wait=tests');
  assert.equal(green.state, 'green', JSON.stringify(green));
  assert.equal(green.tests.passed, 11);
  assert.ok(!fs.existsSync(project.path('.gradle')) && !fs.existsSync(user.path('home/.gradle')));

  project.edit('core/src/main/java/shop/Prices.java', '>= 10', '> 10');
  const { fixes } = await project.json('status', '--wait=fix');
  assert.equal(fixes[0].file, 'core/src/main/java/shop/Prices.java');
  assert.equal(user.log.split('asked Gradle').length - 1, 1);

  project.edit('till/build.gradle', 'org.mockito:mockito-core:debian', 'org.absent:ledger:2.1');
  const missing = await project.json('status', '--wait=tests');
  assert.match(missing.problems[0].message, /run `gradle test` once[^]*org\.absent:ledger:2\.1/);

  project.edit('till/build.gradle', 'dependencies {', 'dependencies {{');
  const broken = await project.json('status', '--wait=tests');
  assert.equal(broken.state, 'broken');
  assert.match(broken.problems[0].message, /till\/build\.gradle' line/);
});
