package darn;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A test framework. The adapters are in ../frameworks, and are compiled against the project's own
 * copy of each.
 */
public interface Framework {
    /**
     * The tests of a concrete class, or null if it has none for this framework. Where the class
     * gathers other classes' tests, those for which `runsItself` holds are left out.
     */
    Suite open(Class<?> type, Predicate<String> runsItself) throws Throwable;

    /** Comes before any class is opened, with a module's `tags` and `excluded_tags`. */
    default void select(List<String> included, List<String> excluded) {}

    /** One class's tests, which can be run any number of times. */
    interface Suite {
        /** Each starts with a class's simple name and a dot. */
        List<String> names();

        /** Runs these tests, and any that they declare as they run; or with null, all. */
        void run(Set<String> names, Listener listener);
    }

    /** Hears a run. A test may end without having begun, if it is skipped or its set-up fails. */
    interface Listener {
        /** A test has declared another, whose name is its own with an index in brackets. */
        void declared(String parent, String name);

        /** `limitMs` is the framework's own limit on the test, or 0. */
        void begin(String name, long limitMs);

        /** `thrown` is null if it passed. `detail` says more than the name does, or is empty. */
        void end(String name, Throwable thrown, String detail);

        void skip(String name);
    }

    /** A class's name without its package, with dots for dollars. */
    static String simpleName(String binaryName) {
        return binaryName.substring(binaryName.lastIndexOf('.') + 1).replace('$', '.');
    }
}
