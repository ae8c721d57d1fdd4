package darn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Class files on disk, for libraries such as Spring that find classes by listing folders. */
final class ClassFolder {

    private static final Map<String, Unit> WRITTEN = new HashMap<>();
    private static Path root;

    private ClassFolder() {}

    /** Writes what has changed of these units, and returns the folder at a path. */
    static synchronized URL show(List<Unit> units, String path) {
        try {
            root = root != null ? root : Files.createTempDirectory("classes");
            for (Unit unit : units) {
                replace(WRITTEN.put(unit.path, unit), unit);
            }
            return root.resolve(path).toUri().toURL();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void replace(Unit old, Unit unit) throws IOException {
        if (old == unit) {
            return;
        }
        for (String name : old != null ? old.classes.keySet() : List.<String>of()) {
            Files.deleteIfExists(fileOf(name));
        }
        for (Map.Entry<String, byte[]> entry : unit.classes.entrySet()) {
            Path file = fileOf(entry.getKey());
            Files.createDirectories(file.getParent());
            Files.write(file, entry.getValue());
        }
    }

    private static Path fileOf(String binaryName) {
        return root.resolve(binaryName.replace('.', '/') + ".class");
    }
}
