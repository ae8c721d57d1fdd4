package darn;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The frameworks on the class path. An adapter is compiled when a class first calls for it. */
final class Frameworks {

    private final Javac javac;
    private final Layout layout;
    private final UnitStore store = new UnitStore();
    private final Map<String, Framework> adapters = new HashMap<>();

    private final boolean hasJUnit4 = exists("org.junit.runner.Request");
    private final boolean hasJupiter = exists("org.junit.jupiter.api.Test");
    private final boolean hasLauncher = exists("org.junit.platform.launcher.Launcher");

    Frameworks(Javac javac, Layout layout) {
        this.javac = javac;
        this.layout = layout;
    }

    private static boolean exists(String name) {
        return ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null;
    }

    /** A class may hold tests for more than one framework. */
    List<Framework.Suite> open(Class<?> type, Predicate<String> runsItself) throws Throwable {
        List<Framework.Suite> suites = new ArrayList<>();
        if (Modifier.isAbstract(type.getModifiers()) || isRunByItsOwner(type)) {
            return suites;
        }
        Marks marks = new Marks(type);
        // JUnit 3 and 4 find no nested class by themselves.
        if (type.getEnclosingClass() == null || layout.hasBuildTool()) {
            if (marks.has("org.junit.runner.RunWith") && hasJUnit4) {
                suites.add(adapter("JUnit4").open(type, runsItself));
            } else if (marks.isJUnit3()) {
                suites.add(adapter("JUnit3").open(type, runsItself));
            } else if (marks.has("org.junit.Test")) {
                suites.add(adapter("JUnit4").open(type, runsItself));
            }
        }
        if (marks.isTestable() && (hasJupiter || hasLauncher)) {
            requirePlatform();
            suites.add(adapter("Platform").open(type, runsItself));
        }
        suites.removeIf(suite -> suite == null);
        return suites;
    }

    private static boolean isRunByItsOwner(Class<?> type) {
        Class<?> owner = type.getEnclosingClass();
        return (
            owner != null &&
            (!Modifier.isStatic(type.getModifiers()) ||
                type.isAnonymousClass() ||
                new Marks(owner).has("org.junit.runner.RunWith"))
        );
    }

    private void requirePlatform() {
        String missing = !hasLauncher
            ? "junit-platform-launcher"
            : hasJupiter && !exists("org.junit.jupiter.engine.JupiterTestEngine")
              ? "junit-jupiter-engine"
              : null;
        if (missing != null) {
            throw Refusal.missing(
                "JUnit 5 tests need " +
                    missing +
                    ", which is not on the class " +
                    "path; add it to the build or to `[java] classpath` " +
                    "(apt install junit5 puts it in /usr/share/java)"
            );
        }
    }

    private Framework adapter(String name) throws ReflectiveOperationException {
        if (!adapters.containsKey(name)) {
            Unit unit = unitOf("frameworks/" + name + ".java");
            ClassLoader loader = new ClassLoader(ClassLoader.getSystemClassLoader()) {
                @Override
                protected Class<?> findClass(String wanted) throws ClassNotFoundException {
                    byte[] bytes = unit.classes.get(wanted);
                    if (bytes == null) {
                        throw new ClassNotFoundException(wanted);
                    }
                    return defineClass(wanted, bytes, 0, bytes.length);
                }
            };
            Class<?> adapter = loader.loadClass("frameworks." + name);
            adapters.put(name, (Framework) adapter.getConstructor().newInstance());
            adapters.get(name).select(layout.tags(false), layout.tags(true));
        }
        return adapters.get(name);
    }

    private Unit unitOf(String path) {
        Unit unit = store.load("/" + path, javac.hash());
        if (unit != null) {
            return unit;
        }
        MemoryFile source = MemoryFile.ofSource(path.replace(".java", ""), null, () -> read(path));
        Compilation compilation = new Compilation(
            javac,
            List.of(source),
            name -> List.of(),
            true,
            Compilation.Goal.CLASSES,
            () -> {}
        );
        if (!compilation.run()) {
            throw Refusal.missing(
                "darn cannot drive this version of JUnit; use 3.8, 4.11 or later: " +
                    Diagnosis.refusal(compilation).getMessage()
            );
        }
        unit = new Unit("/" + path, javac.hash());
        for (MemoryFile file : compilation.files.classes.keySet()) {
            unit.classes.put(file.name, file.bytes());
        }
        store.save(unit);
        return unit;
    }

    private static String read(String path) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(path)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
