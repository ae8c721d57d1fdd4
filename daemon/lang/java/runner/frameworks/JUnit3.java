package frameworks;

import darn.Framework;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

    private static final class Cases implements Suite {

        private final Class<?> type;
        private final Predicate<String> runsItself;
        private final Method factory;
        private final List<String> names;

        Cases(Class<?> type, Predicate<String> runsItself) throws ReflectiveOperationException {
            this.type = type;
            this.runsItself = runsItself;
            factory = factoryOf(type);
            names = new ArrayList<>(name(make(null), new LinkedHashMap<>()).keySet());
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

        /** A case that takes more than its name to make may be set up otherwise here. */
        private boolean runsElsewhere(Class<?> gathered) {
            return (
                runsItself.test(gathered.getName()) &&
                Stream.of(gathered.getDeclaredConstructors())
                    .map(constructor -> List.of(constructor.getParameterTypes()))
                    .allMatch(types -> types.isEmpty() || types.equals(List.of(String.class)))
            );
        }

        private Map<String, Test> name(Test test, Map<String, Test> named) {
            if (test instanceof TestSuite suite) {
                for (Object child : Collections.list(suite.tests())) {
                    name((Test) child, named);
                }
            } else if (test instanceof TestDecorator decorator) {
                name(decorator.getTest(), named);
            } else if (test instanceof TestCase one && !runsElsewhere(one.getClass())) {
                String title = Framework.simpleName(one.getClass().getName()) + "." + one.getName();
                String name = title;
                for (int i = 2; named.putIfAbsent(name, test) != null; i++) {
                    name = title + " (" + i + ")";
                }
            }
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
                name(root, new LinkedHashMap<>()).forEach((name, test) -> {
                    if (wanted == null || wanted.contains(name)) {
                        chosen.put(test, name);
                    }
                });
                root.run(new Hearing(chosen, thrown, listener));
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
        private final Listener listener;

        Hearing(Map<Test, String> chosen, Map<String, Throwable> thrown, Listener listener) {
            this.chosen = chosen;
            this.thrown = thrown;
            this.listener = listener;
        }

        @Override
        protected void run(TestCase test) {
            String name = chosen.get(test);
            if (name != null) {
                thrown.put(name, null);
                listener.begin(name, 0);
                super.run(test);
                listener.end(name, thrown.get(name), "");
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
