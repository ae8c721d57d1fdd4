package darn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One loading of the workspace, with static state of its own, in which tests can be run. */
final class Stage {

    private final Session session;
    private final Loader loader;
    private final Map<String, List<Framework.Suite>> suites = new HashMap<>();

    /** The build must be up to date, and the stage is of no use once that has changed. */
    Stage(Session session) {
        this(session, new Loader(session.build()));
    }

    Stage(Session session, Loader loader) {
        this.session = session;
        this.loader = loader;
    }

    Loader loader() {
        return loader;
    }

    private List<Framework.Suite> suitesOf(String file) throws Throwable {
        Thread.currentThread().setContextClassLoader(loader);
        if (!suites.containsKey(file)) {
            List<Framework.Suite> found = new ArrayList<>();
            Unit unit = session.build().unitAt(file);
            for (String name : unit == null ? Set.<String>of() : unit.classes.keySet()) {
                if (name.indexOf('$') < 0 || session.layout().runsNestedClass(name)) {
                    found.addAll(
                        session
                            .frameworks()
                            .open(loader.loadClass(name), other -> runsItself(other, file))
                    );
                }
            }
            suites.put(file, found);
        }
        return suites.get(file);
    }

    /** A nested class may be run by nothing but the suites that gather it. */
    private boolean runsItself(String className, String asker) {
        String path = className.indexOf('$') < 0 ? session.build().pathOf(className) : null;
        return path != null && !path.equals(asker) && session.isTestFile(path);
    }

    /** The tests of a file. It throws whatever loading them does. */
    Set<String> names(String file) throws Throwable {
        Set<String> names = new LinkedHashSet<>();
        for (Framework.Suite suite : suitesOf(file)) {
            names.addAll(suite.names());
        }
        return names;
    }

    /** With null for `names`, runs all of a file's tests. */
    void run(String file, Set<String> names, Framework.Listener listener) throws Throwable {
        try {
            for (Framework.Suite suite : suitesOf(file)) {
                suite.run(names, listener);
            }
        } finally {
            session.globals().restore();
        }
    }

    /** Runs one test, after the earlier ones of its file if need be. "" only loads the file. */
    Result attempt(String file, String test, boolean after) {
        Attempt attempt = new Attempt(test);
        try {
            if (test.isEmpty()) {
                suitesOf(file);
                attempt.end(test, null, "");
            } else {
                run(file, after ? null : Set.of(test), attempt);
            }
        } catch (Refusal refusal) {
            throw refusal;
        } catch (Throwable thrown) {
            attempt.end(test, thrown, "");
        }
        return attempt.result != null
            ? attempt.result
            : Result.of(new AssertionError("the test was not run"), session);
    }

    /** Listens for the first end of one test. */
    private final class Attempt implements Framework.Listener {

        private final String test;
        private Result result;

        Attempt(String test) {
            this.test = test;
        }

        @Override
        public void declared(String parent, String name) {}

        @Override
        public void begin(String name, long limitMs) {}

        @Override
        public void end(String name, Throwable thrown, String detail) {
            if (result == null && name.equals(test)) {
                result = Result.of(thrown, session);
            }
        }

        @Override
        public void skip(String name) {}
    }
}
