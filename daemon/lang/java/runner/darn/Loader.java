package darn;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Loads the workspace's classes, ahead of any library's of the same name. A new one starts with no
 * static state. Libraries are loaded once, by its parent.
 */
final class Loader extends ClassLoader {

    private final Build build;
    private final BiFunction<Unit, byte[], byte[]> rewrite;
    private final Set<Unit> marked = new HashSet<>();
    private volatile boolean stateful;
    private boolean wary;

    Loader(Build build) {
        this(build, (unit, classFile) -> classFile);
    }

    Loader(Build build, BiFunction<Unit, byte[], byte[]> rewrite) {
        super(getSystemClassLoader());
        this.build = build;
        this.rewrite = rewrite;
    }

    /** Has Probes set apart what the initializers of its classes reach. */
    void beWary() {
        wary = true;
    }

    /** Whether a class with static state has been loaded since the last call. */
    boolean takeStateful() {
        boolean taken = stateful;
        stateful = false;
        return taken;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        Unit unit = name.startsWith("java.") ? null : build.provider(name);
        if (unit == null) {
            return getParent().loadClass(name);
        }
        mark(unit);
        stateful |= unit.stateful;
        if (unit.stateful && wary) {
            Probes.expectInitializer();
        }

        byte[] bytes = Exit.divert(rewrite.apply(unit, unit.classes.get(name)));
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** A class whose constants were copied into another is used without being loaded. */
    private void mark(Unit unit) {
        if (unit != null && marked.add(unit)) {
            if (unit.probe >= 0) {
                Probes.mark(unit.probe);
            }
            for (String path : unit.constants) {
                mark(build.unitAt(path));
            }
        }
    }

    @Override
    public URL getResource(String name) {
        List<URL> own = ownResources(name);
        URL found = own.isEmpty() ? getParent().getResource(name) : own.get(0);
        return found != null ? found : folderOf(name);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        List<URL> urls = ownResources(name);
        URL folder = folderOf(name);
        if (folder != null) {
            urls.add(folder);
        }
        return Collections.enumeration(urls);
    }

    /** Null unless that is a package's path. A test that scans one depends on all of its classes. */
    private URL folderOf(String name) {
        String dotted = name.replaceFirst("/$", "").replace('/', '.');
        List<Unit> units = dotted.isEmpty() ? List.of() : build.requireBelow(dotted);
        units.forEach(this::mark);
        return units.isEmpty() ? null : ClassFolder.show(units, name);
    }

    private List<URL> ownResources(String name) {
        List<byte[]> contents = new ArrayList<>(build.resources(name));
        if (name.endsWith(".class")) {
            String binaryName = name.substring(0, name.lastIndexOf('.')).replace('/', '.');
            Unit unit = build.provider(binaryName);
            if (unit != null) {
                contents.add(unit.classes.get(binaryName));
            }
        }
        List<URL> urls = new ArrayList<>();
        for (byte[] content : contents) {
            urls.add(urlOf(name, content));
        }
        return urls;
    }

    /** The factory that replaces this constructor is newer than Java 17. */
    @SuppressWarnings("deprecation")
    private static URL urlOf(String name, byte[] content) {
        URLStreamHandler handler = new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL url) {
                return new URLConnection(url) {
                    @Override
                    public void connect() {}

                    @Override
                    public InputStream getInputStream() {
                        return new ByteArrayInputStream(content);
                    }
                };
            }
        };
        try {
            return new URL("memory", "", -1, "/" + name, handler);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
