package darn;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What the `start` request says: the module under test and those that it depends on, as module.h
 * describes them, and the test files.
 */
final class Layout {

    /** A folder of packages. Files under a generated one are not part of the user's version. */
    record Root(String folder, Charset encoding, boolean generated) {}

    /** The classes that JUnit's console launcher takes. Other names keep fixtures from running. */
    private static final String CONSOLE_NAMES = "Test.*|.+[.$]Test.*|.*Tests?";

    private static final String REGEX_PREFIX = "regex:";

    private final Path home = Path.of(System.getenv("DARN_ROOT"));
    private final Message start;
    private final List<Message> modules;

    Layout(Message start) {
        this.start = start;
        modules = start.objects("modules");
    }

    /** The paths of the files that may hold tests. */
    List<String> testFiles() {
        return start.texts("files");
    }

    /** Whether only what the test files need is to be compiled. */
    boolean isNarrowed() {
        return start.flag("narrowed");
    }

    boolean hasBuildTool() {
        return List.of("Gradle", "Maven").contains(modules.get(0).text("origin"));
    }

    /** Whether the project's own tool looks for tests in a nested class, by its binary name. */
    boolean runsNestedClass(String name) {
        return switch (modules.get(0).text("origin")) {
            case "Gradle" -> true;
            case "Maven" -> !isAmong("excludes", name) && isAmong("includes", name);
            default -> name.matches(CONSOLE_NAMES);
        };
    }

    private boolean isAmong(String patterns, String className) {
        String path = className.replace('.', '/');
        return modules
            .get(0)
            .texts(patterns)
            .stream()
            .anyMatch(pattern ->
                pattern.startsWith(REGEX_PREFIX)
                    ? (path + ".class").matches(pattern.substring(REGEX_PREFIX.length()))
                    : home
                          .getFileSystem()
                          .getPathMatcher("glob:" + pattern)
                          .matches(Path.of("/" + path + ".java"))
            );
    }

    /** Where a path of the protocol is, in this runner's view. */
    Path resolve(String path) {
        return home.resolve(path);
    }

    /** The inverse of resolve(). */
    String relativize(Path path) {
        return (path.startsWith(home) ? home.relativize(path) : path).toString();
    }

    List<Root> roots() {
        List<Root> roots = new ArrayList<>();
        for (Message module : modules) {
            List<String> kinds = lendsTests(module)
                ? List.of("tests", "sources", "generated")
                : List.of("sources", "generated");
            for (String kind : kinds) {
                for (String folder : module.texts(kind)) {
                    roots.add(new Root(folder, encodingOf(module), kind.equals("generated")));
                }
            }
        }
        return roots;
    }

    private boolean lendsTests(Message module) {
        return (
            module == modules.get(0) ||
            modules.get(0).texts("borrows").contains(module.text("folder"))
        );
    }

    /** Whether a source lies in a root that holds test code alone. */
    boolean isTestCode(String path) {
        for (Message module : modules) {
            for (String root : module.texts("tests")) {
                if (path.startsWith(root + "/") && !module.texts("sources").contains(root)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The module's `tags` or `excluded_tags`. */
    List<String> tags(boolean excluded) {
        return modules.get(0).texts(excluded ? "excluded_tags" : "tags");
    }

    private static Charset encodingOf(Message module) {
        String name = module.text("encoding");
        try {
            return name.isEmpty() ? StandardCharsets.UTF_8 : Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw Refusal.missing(
                "Java knows no encoding `" +
                    name +
                    "`; set `[java] encoding` in darn.conf to one such as UTF-8"
            );
        }
    }

    /** The release to compile for; 0 for the JDK's own. */
    int release() {
        String level = modules.get(0).text(limitsApi() ? "release" : "source");
        String release = level.replaceFirst("^1\\.", "");
        if (!release.matches("\\d{0,3}")) {
            throw Refusal.missing(
                "`" +
                    level +
                    "` is no release of Java; set `[java] release` in darn.conf to one such as 17"
            );
        }
        return release.isEmpty() ? 0 : Integer.parseInt(release);
    }

    /** Whether that limits the API, and not only the language. */
    boolean limitsApi() {
        return modules.get(0).has("release");
    }

    /** The modules are compiled as one, so the processors that any of them names must run. */
    List<String> compilerOptions() {
        List<String> options = new ArrayList<>(modules.get(0).texts("compiler_options"));
        if (modules.get(0).texts("processor_path").isEmpty() && !processorPath().isEmpty()) {
            options.remove("-proc:none");
        }
        return options;
    }

    /** What the sources of all the modules are compiled against. */
    List<Path> classPath() {
        return paths("classpath");
    }

    List<Path> processorPath() {
        return paths("processor_path");
    }

    private List<Path> paths(String member) {
        Set<Path> paths = new LinkedHashSet<>();
        for (Message module : modules) {
            for (String path : module.texts(member)) {
                paths.add(resolve(path));
            }
        }
        return List.copyOf(paths);
    }
}
