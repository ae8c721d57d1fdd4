package darn;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which source files there are. A file that the user adds brings new runners, so only a test that
 * darn has written comes and goes.
 */
final class Sources {

    private record Folder(List<Source> sources, long hash) {}

    private static final int DEEPEST = 64;
    private static final Pattern PACKAGE = Pattern.compile("(?m)^\\s*package\\s+([^\\s;]+)\\s*;");

    private final Layout layout;
    private final Map<String, Source> byPath = new LinkedHashMap<>();
    private final Map<String, List<Source>> byPackage = new HashMap<>();
    private final Map<Source, Folder> folders = new HashMap<>();
    private final Set<String> added = new LinkedHashSet<>();

    Sources(Layout layout) {
        this.layout = layout;
        for (Layout.Root root : layout.roots()) {
            walk(root, layout.resolve(root.folder()).normalize().toFile(), 0);
        }
    }

    private void walk(Layout.Root root, File folder, int depth) {
        String[] names = depth < DEEPEST ? folder.list() : null;
        if (names == null) {
            return;
        }
        Arrays.sort(names);

        List<Source> here = new ArrayList<>();
        Digest listing = new Digest();
        for (String name : names) {
            File file = new File(folder, name);
            if (name.indexOf('.') < 0) {
                walk(root, file, depth + 1);
            } else if (isCompiled(name)) {
                Source source = new Source(layout.relativize(file.toPath()), file.toPath(), root);
                if (byPath.putIfAbsent(source.path(), source) == null) {
                    here.add(source);
                    listing.add(name);
                }
            }
        }
        for (Source source : here) {
            folders.put(source, new Folder(here, listing.value()));
        }
        if (!here.isEmpty()) {
            byPackage
                .computeIfAbsent(packageOf(here.get(0)), key -> new ArrayList<>())
                .addAll(here);
        }
    }

    /** Everything runs on the class path, where a module's descriptor has no place. */
    private static boolean isCompiled(String name) {
        return name.endsWith(".java") && !name.startsWith(".") && !name.equals("module-info.java");
    }

    /** A folder need not be named after its package, so one file speaks for each. */
    private static String packageOf(Source source) {
        Matcher declared = PACKAGE.matcher(source.text());
        return declared.find() ? declared.group(1) : "";
    }

    /** Takes in a file that the daemon has written or removed. Null if it is no source. */
    Source notice(String path) {
        Source source = byPath.get(path);
        Path file = layout.resolve(path);

        if (source != null && !Files.exists(file)) {
            byPath.remove(path);
            byPackage.values().forEach(members -> members.remove(source));
            added.remove(path);
        } else if (
            source == null && isCompiled(file.getFileName().toString()) && Files.exists(file)
        ) {
            layout
                .roots()
                .stream()
                .filter(root -> file.startsWith(layout.resolve(root.folder())))
                .findFirst()
                .ifPresent(root -> add(new Source(path, file, root)));
        }
        return source != null ? source : byPath.get(path);
    }

    private void add(Source source) {
        byPath.put(source.path(), source);
        byPackage.computeIfAbsent(packageOf(source), key -> new ArrayList<>()).add(source);
        folders.put(source, new Folder(List.of(source), 0));
        added.add(source.path());
    }

    /** The paths of those that have come since the start. */
    Set<String> added() {
        return added;
    }

    Collection<Source> all() {
        return byPath.values();
    }

    /** Null if there is none. */
    Source at(String path) {
        return byPath.get(path);
    }

    List<Source> inPackage(String name) {
        return byPackage.getOrDefault(name, List.of());
    }

    /** Those of a package and of the packages below it. */
    List<Source> below(String name) {
        List<Source> found = new ArrayList<>();
        byPackage.forEach((other, members) -> {
            if ((other + ".").startsWith(name + ".")) {
                found.addAll(members);
            }
        });
        return found;
    }

    /** The file that is named after a class, or after the class around it; or null. */
    Source named(String binaryName) {
        int dot = binaryName.lastIndexOf('.');
        String simple = binaryName.substring(dot + 1);
        for (Source source : inPackage(binaryName.substring(0, Math.max(dot, 0)))) {
            if (simple.equals(source.stem()) || simple.startsWith(source.stem() + "$")) {
                return source;
            }
        }
        return null;
    }

    /** A hash of the names of the files beside one. A new one can change what a name means. */
    long neighbourhood(Source source) {
        return folders.get(source).hash();
    }

    List<Source> beside(Source source) {
        return folders.get(source).sources();
    }
}
