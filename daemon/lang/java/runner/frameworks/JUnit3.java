package frameworks;

import darn.Framework;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import junit.extensions.RepeatedTest;
import junit.extensions.TestDecorator;
import junit.framework.AssertionFailedError;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/** Subclasses of TestCase, and classes with a `suite` method. */
public final class JUnit3 implements Framework {

    @Override
    public Suite open(Class<?> type, Predicate<String> runsItself) throws Exception {
        return Modifier.isPublic(type.getModifiers()) ? new Cases(type, runsItself) : null;
    }

    /** Visits each case, with the decorators around it. */
    private static void walk(
        Test test,
        List<TestDecorator> around,
        BiConsumer<TestCase, List<TestDecorator>> visitor
    ) {
        if (test instanceof TestSuite suite) {
            for (Object child : Collections.list(suite.tests())) {
                walk((Test) child, around, visitor);
            }
        } else if (test instanceof TestDecorator decorator) {
            walk(
                decorator.getTest(),
                Stream.concat(around.stream(), Stream.of(decorator)).toList(),
                visitor
            );
        } else if (test instanceof TestCase one) {
            visitor.accept(one, around);
        }
    }

    private static final class Cases implements Suite {

        private final Class<?> type;
        private final Predicate<String> runsItself;
        private final Method factory;
        private final Map<Class<?>, Set<Class<?>>> ownDecorators = new HashMap<>();
        private final List<String> names;

        Cases(Class<?> type, Predicate<String> runsItself) throws ReflectiveOperationException {
            this.type = type;
            this.runsItself = runsItself;
            factory = factoryOf(type);
            names = new ArrayList<>(name(make(null)).keySet());
        }

        private static Method factoryOf(Class<?> type) {
            try {
                Method method = type.getMethod("suite");
                return Modifier.isStatic(method.getModifiers()) ? method : null;
            } catch (NoSuchMethodException none) {
                return null;
            }
        }

        /** A TestCase holds its test's state, so each run needs new ones. */
        private Test make(Set<String> wanted) throws ReflectiveOperationException {
            if (factory != null) {
                return (Test) factory.invoke(null);
            }
            if (wanted == null) {
                return new TestSuite(type);
            }
            TestSuite suite = new TestSuite();
            for (String name : names) {
                if (wanted.contains(name)) {
                    suite.addTest(
                        TestSuite.createTest(type, name.substring(name.lastIndexOf('.') + 1))
                    );
                }
            }
            return suite;
        }

        /** A case that takes more than its name to make, or is decorated anew, may differ here. */
        private boolean runsElsewhere(Class<?> gathered, List<TestDecorator> around) {
            return (
                runsItself.test(gathered.getName()) &&
                Stream.of(gathered.getDeclaredConstructors())
                    .map(constructor -> List.of(constructor.getParameterTypes()))
                    .allMatch(types -> types.isEmpty() || types.equals(List.of(String.class))) &&
                around
                    .stream()
                    .allMatch(decorator ->
                        ownDecorators
                            .computeIfAbsent(gathered, Cases::decoratorsOf)
                            .contains(decorator.getClass())
                    )
            );
        }

        /** Those of a class's own suite. */
        private static Set<Class<?>> decoratorsOf(Class<?> member) {
            Set<Class<?>> found = new HashSet<>();
            Method own = factoryOf(member);
            try {
                walk(own == null ? null : (Test) own.invoke(null), List.of(), (test, around) ->
                    around.forEach(decorator -> found.add(decorator.getClass()))
                );
                return found;
            } catch (ReflectiveOperationException toldByItsOwnFile) {
                return Set.of();
            }
        }

        private Map<String, Test> name(Test root) {
            Map<String, Test> named = new LinkedHashMap<>();
            walk(root, List.of(), (test, around) -> {
                if (!runsElsewhere(test.getClass(), around)) {
                    String title =
                        Framework.simpleName(test.getClass().getName()) + "." + test.getName();
                    String name = title;
                    for (int i = 2; named.putIfAbsent(name, test) != null; i++) {
                        name = title + " (" + i + ")";
                    }
                }
            });
            return named;
        }

        @Override
        public List<String> names() {
            return names;
        }

        @Override
        public void run(Set<String> wanted, Listener listener) {
            Map<Test, String> chosen = new IdentityHashMap<>();
            Map<String, Throwable> thrown = new HashMap<>(); // null for a test that passed
            try {
                Test root = make(wanted);
                name(root).forEach((name, test) -> {
                    if (wanted == null || wanted.contains(name)) {
                        chosen.put(test, name);
                    }
                });
                new Hearing(chosen, thrown, listener).hear(root);
            } catch (ReflectiveOperationException e) {
                thrown.put("", e);
            }
            // A decorator failed, or the suite could not be made. That takes the tests that are
            // left with it, or else it fails itself.
            if (thrown.containsKey("")) {
                List<String> left = names
                    .stream()
                    .filter(
                        name ->
                            (wanted == null || wanted.contains(name)) && !thrown.containsKey(name)
                    )
                    .toList();
                for (String name : left.isEmpty() ? List.of("") : left) {
                    listener.end(name, thrown.get(""), "");
                }
            }
        }
    }

    /** Runs only the chosen cases, wherever in a tree of suites and decorators they are. */
    private static final class Hearing extends TestResult {

        private final Map<Test, String> chosen;
        private final Map<String, Throwable> thrown;
        private final Map<Test, Integer> repeatsLeft = new IdentityHashMap<>();
        private final Listener listener;

        Hearing(Map<Test, String> chosen, Map<String, Throwable> thrown, Listener listener) {
            this.chosen = chosen;
            this.thrown = thrown;
            this.listener = listener;
        }

        void hear(Test root) {
            walk(root, List.of(), (test, around) -> {
                for (TestDecorator decorator : around) {
                    if (decorator instanceof RepeatedTest) {
                        int times =
                            decorator.countTestCases() /
                            Math.max(decorator.getTest().countTestCases(), 1);
                        repeatsLeft.merge(test, times, (a, b) -> a * b);
                    }
                }
            });
            root.run(this);
        }

        /** A repeated test ends with its first failure, or else its last run. */
        @Override
        protected void run(TestCase test) {
            String name = chosen.get(test);
            if (name != null && thrown.get(name) == null) {
                listener.begin(name, 0);
                super.run(test);
                if (thrown.containsKey(name) || repeatsLeft.merge(test, -1, Integer::sum) <= 0) {
                    thrown.putIfAbsent(name, null);
                    listener.end(name, thrown.get(name), "");
                }
            }
        }

        @Override
        public void addError(Test test, Throwable error) {
            thrown.putIfAbsent(chosen.getOrDefault(test, ""), error);
        }

        @Override
        public void addFailure(Test test, AssertionFailedError failure) {
            addError(test, failure);
        }
    }
}
