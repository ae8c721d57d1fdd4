package frameworks;

import darn.Framework;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

    @Override
    public Suite open(Class<?> type, Predicate<String> runsItself) throws Throwable {
        if (!Modifier.isPublic(type.getModifiers()) || type.isAnnotationPresent(Ignore.class)) {
            return null;
        }
        Runner runner = Request.aClass(type).getRunner();
        if (runner instanceof ErrorReportingRunner) {
            Hearing hearing = new Hearing(Map.of(), null);
            hearing.hear(runner);
            throw hearing.thrown;
        }
        return new Methods(type, runner, runsItself);
    }

    private final class Methods implements Suite {

        private final Class<?> type;
        private final Map<Description, String> names = new LinkedHashMap<>();

        /** The last runner, and its tests. One of JUnit's own class can run again. */
        private Runner runner;
        private Set<String> chosen;

        Methods(Class<?> type, Runner whole, Predicate<String> runsItself) {
            this.type = type;
            name(whole.getDescription(), runsItself, new HashMap<>());
        }

        /** Parameters are numbered, because their own text may differ from one run to the next. */
        private void name(
            Description test,
            Predicate<String> runsItself,
            Map<String, Integer> counts
        ) {
            for (Description child : test.getChildren()) {
                name(child, runsItself, counts);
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
            names.putIfAbsent(
                test,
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
            Map<Description, String> running = new LinkedHashMap<>();
            if (runner == null || wanted == null || !wanted.equals(chosen) || !isReusable(runner)) {
                runner = Request.aClass(type).getRunner();
                chosen = wanted;
                if (!isReusable(runner)) {
                    rename(runner.getDescription());
                }
                if (!narrow(wanted)) {
                    runner = null;
                    return;
                }
            }
            names.forEach((test, name) -> {
                if (wanted == null || wanted.contains(name)) {
                    running.put(test, name);
                }
            });
            new Hearing(running, listener).hear(runner);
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

        private boolean narrow(Set<String> wanted) {
            Filter filter = new Filter() {
                @Override
                public boolean shouldRun(Description test) {
                    return names.containsKey(test)
                        ? wanted == null || wanted.contains(names.get(test))
                        : test.getChildren().stream().anyMatch(this::shouldRun);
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
        private final Map<Description, String> open;
        private final Listener listener;
        private Throwable thrown;
        private Description current;

        Hearing(Map<Description, String> open, Listener listener) {
            this.open = open;
            this.listener = listener;
        }

        void hear(Runner runner) {
            RunNotifier notifier = new RunNotifier();
            notifier.addListener(this);
            runner.run(notifier);
        }

        @Override
        public void testStarted(Description test) {
            if (open.containsKey(test)) {
                Test annotation = test.getAnnotation(Test.class);
                current = test;
                thrown = null;
                listener.begin(open.get(test), annotation == null ? 0 : annotation.timeout());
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
            current = null;
            if (open.containsKey(test)) {
                String method = test.getMethodName();
                String name = open.remove(test);
                listener.end(name, thrown, name.endsWith(method) ? "" : method);
            }
        }

        /** A class whose set-up fails takes its tests with it. If none is left, it fails itself. */
        private void endAll(Description group, boolean skipped) {
            List<Description> tests = new ArrayList<>();
            collect(group, tests);
            for (Description test : tests) {
                if (skipped) {
                    listener.skip(open.remove(test));
                } else {
                    listener.end(open.remove(test), thrown, "");
                }
            }
            if (tests.isEmpty() && !skipped && !group.isTest()) {
                listener.end("", thrown, "");
            }
        }

        private void collect(Description group, List<Description> tests) {
            if (open.containsKey(group) && !tests.contains(group)) {
                tests.add(group);
            }
            for (Description child : group.getChildren()) {
                collect(child, tests);
            }
        }
    }
}
