// Maven and Gradle builds that need only Debian's packages, and so work offline.
'use strict';

const fs = require('node:fs');
const { User } = require('./harness.js');

const REPOSITORY = '/usr/share/maven-repo';

/** Elements from an object: an array repeats its element, and a string is taken as it is. */
function xml(content) {
  if (typeof content !== 'object') return content;
  const element = ([name, inner]) => [inner].flat().map((one) => `<${name}>${xml(one)}</${name}>`);
  return Object.entries(content).flatMap(element).join('\n');
}

function coordinates(text) {
  const [groupId, artifactId, version, type] = text.split(':');
  return { groupId, artifactId, version, ...(type && { type }) };
}

const pom = (artifactId, rest) =>
  xml({ project: { modelVersion: '4.0.0', groupId: 'shop', artifactId, version: 1, ...rest } });

const needs = (...all) => ({ dependencies: { dependency: all.map(coordinates) } });

const plugin = (name, version, rest) => ({
  ...coordinates(`org.apache.maven.plugins:maven-${name}-plugin:${version}`),
  ...rest,
});

/** A user whose Maven has all of Debian's libraries, and can get no others. */
function mavenUser(t) {
  const user = new User(t);
  user.env.MAVEN_OPTS = `-Duser.home=${user.env.HOME}`; // Java pays no heed to HOME.
  fs.mkdirSync(user.path('home/.m2'));
  const settings = { settings: { localRepository: REPOSITORY, offline: true } };
  fs.writeFileSync(user.path('home/.m2/settings.xml'), xml(settings));
  return user;
}

/** Two modules. Each test that must not run fails, and each setting has a test that needs it. */
const SHOP = {
  'core/src/main/java/shop/Prices.java': `package shop;

public class Prices {
    public int discount(int items) {
        return items >= 10 ? 5 : 0;
    }
}
`,
  'core/src/test/java/shop/Baskets.java': `package shop;

public class Baskets {
    public static int full() { return 10; }
}
`,
  'core/src/test/java/shop/Slow.java': 'package shop;\n\npublic interface Slow {}\n',
  'core/src/test/resources/motto.txt': 'cheap',
  'core/src/test/java/shop/PricesTest.java': `package shop;

import static org.junit.Assert.*;

import org.junit.Test;
import org.junit.experimental.categories.Category;

public class PricesTest {
    @Test public void small() { assertEquals(0, new Prices().discount(9)); }
    @Test public void large() { assertEquals(5, new Prices().discount(11)); }
    @Test public void property() { assertEquals("two words", System.getProperty("greeting")); }
    @Test public void option() { assertEquals("a b", System.getProperty("line")); }
    @Test public void variable() { assertEquals("north", System.getenv("REGION")); }
    @Test public void assertions() { assertTrue(Prices.class.desiredAssertionStatus()); }
    @Test public void folder() { assertTrue(new java.io.File("src/test/resources").exists()); }
    @Test public void resource() { assertNotNull(getClass().getResource("/motto.txt")); }
    @Test @Category(Slow.class) public void slow() { fail(); }
}
`,
  'core/src/test/java/shop/ManualTest.java': `package shop;

public class ManualTest {
    @org.junit.Test public void never() { org.junit.Assert.fail(); }
}
`,
  'till/src/main/java/shop/till/Till.java': `package shop.till;

public class Till {
    public static int total(shop.Prices prices, int items) {
        return items * 2 - prices.discount(items);
    }
}
`,
  'till/src/test/java/shop/till/TillTest.java': `package shop.till;

import static org.junit.Assert.*;
import static org.mockito.Mockito.*;

import org.junit.Test;
import shop.*;

public class TillTest {
    @Test public void full() { assertEquals(15, Till.total(new Prices(), Baskets.full())); }

    @Test public void mocked() {
        Prices prices = mock(Prices.class);
        when(prices.discount(1)).thenReturn(1);
        assertEquals(1, Till.total(prices, 1));
    }
}
`,
};

module.exports = { REPOSITORY, SHOP, coordinates, mavenUser, needs, plugin, pom };
