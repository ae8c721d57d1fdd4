package frameworks;

import darn.Framework;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.internal.runners.ErrorReportingRunner;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.BlockJUnit4ClassRunner;

/** Classes with `@Test` methods or a `@RunWith`. */
public final class JUnit4 implements Framework {

    private List<String> included;
    private List<String> excluded;

    @Override
    public void select(List<String> includedCategories, List<String> excludedCategories) {
        included = includedCategories;
        excluded = excludedCategories;
    }

    private boolean isSelected(Description test) {
        return (
            (included.isEmpty() || isIn(test, included)) &&
            (excluded.isEmpty() || !isIn(test, excluded))
        );
    }

    private static boolean isIn(Description test, List<String> categories) {
        Class<?> type = test.getTestClass();
        return Stream.of(
            test.getAnnotation(Category.class),
            type != null ? type.getAnnotation(Category.class) : null
        ).anyMatch(mark -> mark != null && isAnyOf(Stream.of(mark.value()), categories));
    }

    private static boolean isAnyOf(Stream<Class<?>> types, List<String> categories) {
        return types.anyMatch(
            type ->
                type != null &&
                (categories.contains(type.getName()) ||
                    isAnyOf(Stream.of(type.getInterfaces()), categories) ||
                    isAnyOf(Stream.of(type.getSuperclass()), categories))
        );
    }

    /** Null for a row of parameters. A suite's description may hold only its class's name. */
    private static Class<?> classOf(Description test) {
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            return Class.forName(test.getClassName(), false, loader);
        } catch (ClassNotFoundException none) {
            return null;
        }
    }

    private static boolean hasHooks(Class<?> type) {
        return (
            type != null &&
            Stream.<AnnotatedElement>concat(
                Stream.of(type.getMethods()),
                Stream.of(type.getFields())
            ).anyMatch(member ->
                Stream.of(BeforeClass.class, AfterClass.class, ClassRule.class).anyMatch(
                    member::isAnnotationPresent
                )
            )
        );
    }

    @Override
    public Suite open(Class<?> type, Predicate<String> runsItself) throws Throwable {
        if (!Modifier.isPublic(type.getModifiers()) || type.isAnnotationPresent(Ignore.class)) {
            return null;
        }
        Runner runner = Request.aClass(type).getRunner();
        if (runner instanceof ErrorReportingRunner) {
            Hearing hearing = new Hearing(new HashMap<>(), null);
            hearing.hear(runner);
            throw hearing.thrown;
        }
        return new Methods(type, runner, runsItself);
    }

    /** Rows of parameters that print alike have equal descriptions, and only their order differs. */
    private record Key(Description description, int nth) {}

    private final class Methods implements Suite {

        private final Class<?> type;
        private final Map<Key, String> names = new LinkedHashMap<>();

        /** The last runner, and its tests. One of JUnit's own class can run again. */
        private Runner runner;
        private Set<String> chosen;

        Methods(Class<?> type, Runner whole, Predicate<String> runsItself) {
            this.type = type;
            name(whole.getDescription(), runsItself, new HashMap<>());
        }

        /**
         * Parameters are numbered, because their own text may differ from one run to the next.
         * `counts` is of titles and of descriptions.
         */
        private void name(
            Description test,
            Predicate<String> runsItself,
            Map<Object, Integer> counts
        ) {
            // Under a suite's hooks, a member may do what it does not by itself.
            boolean hooked =
                test.getChildren().stream().anyMatch(Description::isSuite) &&
                !runsItself.test(test.getClassName()) &&
                hasHooks(classOf(test));
            for (Description child : test.getChildren()) {
                name(child, hooked ? className -> false : runsItself, counts);
            }
            if (
                test.getMethodName() == null ||
                !test.isTest() ||
                runsItself.test(test.getClassName()) ||
                !isSelected(test)
            ) {
                return;
            }
            String method = test.getMethodName();
            int bracket = method.indexOf('[');
            String title =
                Framework.simpleName(test.getClassName()) +
                "." +
                (bracket < 0 ? method : method.substring(0, bracket));
            int count = counts.merge(title, 1, Integer::sum);
            names.put(
                new Key(test, counts.merge(test, 1, Integer::sum) - 1),
                bracket >= 0
                    ? title + "[" + (count - 1) + "]"
                    : count > 1
                      ? title + " (" + count + ")"
                      : title
            );
        }

        @Override
        public List<String> names() {
            return new ArrayList<>(names.values());
        }

        @Override
        public void run(Set<String> wanted, Listener listener) {
            if (runner == null || wanted == null || !wanted.equals(chosen) || !isReusable(runner)) {
                runner = Request.aClass(type).getRunner();
                chosen = wanted;
                if (!isReusable(runner)) {
                    rename(runner.getDescription());
                }
                if (!narrow(among(wanted).keySet())) {
                    runner = null;
                    return;
                }
            }
            new Hearing(among(wanted), listener).hear(runner);
        }

        private Map<Key, String> among(Set<String> wanted) {
            Map<Key, String> found = new LinkedHashMap<>(names);
            found.values().removeIf(name -> wanted != null && !wanted.contains(name));
            return found;
        }

        private static boolean isReusable(Runner runner) {
            return (
                runner.getClass() == BlockJUnit4ClassRunner.class ||
                runner.getClass() == org.junit.runners.JUnit4.class
            );
        }

        /** A new runner may describe its parameters in other words. */
        private void rename(Description root) {
            List<String> known = names();
            names.clear();
            name(root, className -> false, new HashMap<>());
            names.values().retainAll(Set.copyOf(known));
        }

        private boolean narrow(Set<Key> keys) {
            Set<Description> wanted = keys
                .stream()
                .map(Key::description)
                .collect(Collectors.toSet());
            Filter filter = new Filter() {
                @Override
                public boolean shouldRun(Description test) {
                    return (
                        wanted.contains(test) ||
                        test.getChildren().stream().anyMatch(this::shouldRun)
                    );
                }

                @Override
                public String describe() {
                    return "the tests that darn chose";
                }
            };
            try {
                filter.apply(runner);
                return true;
            } catch (NoTestsRemainException none) {
                return false;
            }
        }
    }

    private static final class Hearing extends RunListener {

        /** The tests that have yet to end. */
        private final Map<Key, String> open;
        private final Map<Description, Integer> ended = new HashMap<>();
        private final Listener listener;
        private Throwable thrown;
        private Description current;

        Hearing(Map<Key, String> open, Listener listener) {
            this.open = open;
            this.listener = listener;
        }

        void hear(Runner runner) {
            RunNotifier notifier = new RunNotifier();
            notifier.addListener(this);
            runner.run(notifier);
        }

        /** The one that is running, or else the next to. */
        private Key keyOf(Description test) {
            return new Key(test, ended.getOrDefault(test, 0));
        }

        @Override
        public void testStarted(Description test) {
            current = test;
            thrown = null;
            if (open.containsKey(keyOf(test))) {
                Test annotation = test.getAnnotation(Test.class);
                listener.begin(
                    open.get(keyOf(test)),
                    annotation == null ? 0 : annotation.timeout()
                );
            }
        }

        @Override
        public void testFailure(Failure failure) {
            thrown = thrown == null || current == null ? failure.getException() : thrown;
            if (current == null && listener != null) {
                endAll(failure.getDescription(), false);
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            endAll(failure.getDescription(), true);
        }

        @Override
        public void testIgnored(Description test) {
            endAll(test, true);
        }

        @Override
        public void testFinished(Description test) {
            String name = open.remove(keyOf(test));
            current = null;
            ended.merge(test, 1, Integer::sum);
            if (name != null) {
                String method = test.getMethodName();
                listener.end(name, thrown, name.endsWith(method) ? "" : method);
            }
        }

        /** A class whose set-up fails takes its tests with it. If none is left, it fails itself. */
        private void endAll(Description group, boolean skipped) {
            List<String> tests = new ArrayList<>();
            close(group, tests);
            for (String name : tests) {
                if (skipped) {
                    listener.skip(name);
                } else {
                    listener.end(name, thrown, "");
                }
            }
            if (tests.isEmpty() && !skipped && !group.isTest()) {
                listener.end("", thrown, "");
            }
        }

        private void close(Description group, List<String> tests) {
            String name = open.remove(keyOf(group));
            if (name != null) {
                tests.add(name);
            }
            // The test that is running has yet to hear of its own end.
            if (!group.equals(current)) {
                ended.merge(group, 1, Integer::sum);
            }
            for (Description child : group.getChildren()) {
                close(child, tests);
            }
        }
    }
}
