package frameworks;

import darn.Framework;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JUnit 5, and any other engine of the JUnit Platform. */
public final class Platform implements Framework {

    private final Launcher launcher = LauncherFactory.create();
    private final List<PostDiscoveryFilter> tags = new ArrayList<>();

    @Override
    public void select(List<String> included, List<String> excluded) {
        if (!included.isEmpty()) {
            tags.add(TagFilter.includeTags(included));
        }
        if (!excluded.isEmpty()) {
            tags.add(TagFilter.excludeTags(excluded));
        }
    }

    @Override
    public Suite open(Class<?> type, Predicate<String> runsItself) {
        Plan plan = new Plan(type);
        return plan.ids.isEmpty() ? null : plan;
    }

    /** Tests run one at a time, so that each has its own coverage. */
    private LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
            .selectors(selectors)
            .filters(EngineFilter.excludeEngines("junit-vintage", "junit-platform-suite"))
            .filters(tags.toArray(new PostDiscoveryFilter[0]))
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
            .build();
    }

    private final class Plan implements Suite {

        private final Class<?> type;

        /** The unique id of each test or template that is known before any runs, and the reverse. */
        private final Map<String, String> ids = new LinkedHashMap<>();
        private final Map<String, String> names = new HashMap<>();

        Plan(Class<?> type) {
            this.type = type;
            TestPlan plan = launcher.discover(
                request(List.of(DiscoverySelectors.selectClass(type)))
            );
            for (TestIdentifier root : plan.getRoots()) {
                for (TestIdentifier test : plan.getDescendants(root)) {
                    if (test.isTest() || test.getSource().orElse(null) instanceof MethodSource) {
                        name(test);
                    }
                }
            }
        }

        private void name(TestIdentifier test) {
            String title =
                test.getSource().orElse(null) instanceof MethodSource method
                    ? Framework.simpleName(method.getClassName()) + "." + method.getMethodName()
                    : Framework.simpleName(type.getName()) + "." + test.getDisplayName();
            String name = title;
            for (int i = 2; ids.putIfAbsent(name, test.getUniqueId()) != null; i++) {
                name = title + " (" + i + ")";
            }
            names.put(test.getUniqueId(), name);
        }

        @Override
        public List<String> names() {
            return new ArrayList<>(ids.keySet());
        }

        @Override
        public void run(Set<String> wanted, Listener listener) {
            List<DiscoverySelector> selectors = new ArrayList<>();
            if (wanted == null) {
                selectors.add(DiscoverySelectors.selectClass(type));
            } else {
                for (String name : wanted) {
                    UniqueId id = idOf(name);
                    if (id != null) {
                        selectors.add(DiscoverySelectors.selectUniqueId(id));
                    }
                }
            }
            if (!selectors.isEmpty()) {
                launcher.execute(request(selectors), new Hearing(names, wanted, listener));
            }
        }

        /** Of a test, or of the nearest group around it that can be selected; null if it is not ours. */
        private UniqueId idOf(String name) {
            if (ids.containsKey(name)) {
                return UniqueId.parse(ids.get(name));
            }
            int bracket = name.lastIndexOf('[');
            UniqueId parent = bracket < 0 ? null : idOf(name.substring(0, bracket));
            boolean template =
                parent != null &&
                ids.containsKey(name.substring(0, bracket)) &&
                parent
                    .getSegments()
                    .get(parent.getSegments().size() - 1)
                    .getType()
                    .equals("test-template");
            return template
                ? parent.append(
                      "test-template-invocation",
                      "#" + name.substring(bracket + 1, name.length() - 1)
                  )
                : parent;
        }
    }

    private static final class Hearing implements TestExecutionListener {

        private final Map<String, String> names;
        private final Set<String> wanted;
        private final Listener listener;
        private final Set<String> ended = new HashSet<>();
        private TestPlan plan;

        Hearing(Map<String, String> known, Set<String> wanted, Listener listener) {
            names = new HashMap<>(known);
            this.wanted = wanted;
            this.listener = listener;
        }

        /** Null for a group, and for a test that only ran beside one that was asked for. */
        private String nameOf(TestIdentifier test) {
            String name = names.get(test.getUniqueId());
            for (String part = name; part != null; ) {
                if (wanted == null || wanted.contains(part)) {
                    return name;
                }
                part = part.endsWith("]") ? part.substring(0, part.lastIndexOf('[')) : null;
            }
            return null;
        }

        @Override
        public void testPlanExecutionStarted(TestPlan started) {
            plan = started;
        }

        @Override
        public void dynamicTestRegistered(TestIdentifier test) {
            String id = test.getUniqueId();
            String parent = names.get(test.getParentId().orElse(""));
            String index = id.substring(id.lastIndexOf('#') + 1, id.length() - 1);
            if (parent != null) {
                names.put(id, parent + "[" + index + "]");
                listener.declared(parent, names.get(id));
            } else if (test.getSource().orElse(null) instanceof MethodSource method) {
                // A method of a parameterized class.
                names.put(
                    id,
                    Framework.simpleName(method.getClassName()) +
                        "." +
                        method.getMethodName() +
                        "[" +
                        index.replaceFirst("].*", "") +
                        "]"
                );
            }
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            if (test.isTest() && nameOf(test) != null) {
                listener.begin(nameOf(test), 0);
            }
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            endAll(test, null);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            Throwable thrown = result.getThrowable().orElse(null);
            String name = nameOf(test);
            if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                endAll(test, null);
            } else if (test.isTest() && name != null && ended.add(name)) {
                listener.end(name, thrown, name.endsWith("]") ? test.getDisplayName() : "");
            } else if (!test.isTest() && thrown != null && !endAll(test, thrown)) {
                listener.end("", thrown, "");
            }
        }

        /** Ends a group's tests that have not: as skipped, if nothing was thrown. False if none. */
        private boolean endAll(TestIdentifier group, Throwable thrown) {
            List<TestIdentifier> tests = new ArrayList<>(plan.getDescendants(group));
            boolean any = false;
            tests.add(group);
            for (TestIdentifier test : tests) {
                String name = nameOf(test);
                if (
                    name == null ||
                    (test != group && !plan.getChildren(test).isEmpty()) ||
                    !ended.add(name)
                ) {
                    continue;
                }
                any = true;
                if (thrown == null) {
                    listener.skip(name);
                } else {
                    listener.end(name, thrown, "");
                }
            }
            return any;
        }
    }
}
