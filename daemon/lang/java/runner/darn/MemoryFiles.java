package darn;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Shows the compiler the workspace ahead of the class path, and catches all that it writes. */
final class MemoryFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {

    /** From each class file that was written to the source file that it was compiled from. */
    final Map<MemoryFile, FileObject> classes = new IdentityHashMap<>();

    final List<MemoryFile> resources = new ArrayList<>();

    private final Map<URI, MemoryFile> sources = new IdentityHashMap<>();
    private final Function<String, List<MemoryFile>> workspace;

    /** `workspace` lists a package. */
    MemoryFiles(StandardJavaFileManager libraries, Function<String, List<MemoryFile>> workspace) {
        super(libraries);
        this.workspace = workspace;
    }

    MemoryFile register(MemoryFile file) {
        sources.put(file.toUri(), file);
        return file;
    }

    /** The compiler wraps the files that it hands to listeners. Null for one that is not ours. */
    MemoryFile unwrap(FileObject file) {
        return file == null ? null : sources.get(file.toUri());
    }

    @Override
    public Iterable<JavaFileObject> list(
        Location location,
        String name,
        Set<Kind> kinds,
        boolean recurse
    ) throws IOException {
        if (location != StandardLocation.CLASS_PATH) {
            return super.list(location, name, kinds, recurse);
        }
        List<JavaFileObject> files = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (MemoryFile file : workspace.apply(name)) {
            if (kinds.contains(file.getKind()) && names.add(file.name)) {
                files.add(register(file));
            }
        }
        for (JavaFileObject file : super.list(location, name, Set.of(Kind.CLASS), recurse)) {
            if (names.isEmpty() || !names.contains(super.inferBinaryName(location, file))) {
                files.add(file);
            }
        }
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof MemoryFile ours ? ours.name : super.inferBinaryName(location, file);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return a instanceof MemoryFile || b instanceof MemoryFile ? a == b : super.isSameFile(a, b);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location,
        String name,
        Kind kind,
        FileObject sibling
    ) {
        MemoryFile file = new MemoryFile(name, kind, null, null);
        if (kind == Kind.CLASS) {
            classes.put(file, sibling);
        }
        return register(file);
    }

    @Override
    public FileObject getFileForOutput(
        Location location,
        String inPackage,
        String name,
        FileObject sibling
    ) {
        String path = inPackage.isEmpty() ? name : inPackage.replace('.', '/') + "/" + name;
        MemoryFile file = new MemoryFile(path, Kind.OTHER, null, null);
        if (location == StandardLocation.CLASS_OUTPUT) {
            resources.add(file);
        }
        return file;
    }

    /** The libraries stay open for the next compilation. */
    @Override
    public void close() {}
}
