package darn;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads and rewrites class files. It is written with ASM, which the project may have in another
 * version, so both lie in a folder of the jar that only a loader of their own looks in.
 */
public interface Weaver {
    /**
     * What a class file says that reflection does not: the first probe of each method, by its name
     * and descriptor, and the binary names of the types that it tests values for.
     */
    record Outline(Map<String, Integer> probes, Set<String> tested) {}

    Weaver ASM = load();

    Outline outline(byte[] classFile);

    /** A copy whose clock, chance, large arrays and file writes go through World. */
    byte[] confine(byte[] classFile);

    /** A copy that tells Tape of each call that it makes and each field that it uses. */
    byte[] tap(byte[] classFile);

    /**
     * A subclass whose constructor takes an Object[] before the arguments of `base`, and whose
     * methods return what that holds at their index.
     */
    byte[] subclass(String name, Constructor<?> base, List<Method> methods);

    private static Weaver load() {
        ClassLoader loader = new ClassLoader(Weaver.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null || !name.matches("(darn\\.weaving|org\\.objectweb)\\..*")) {
                    return loaded != null ? loaded : super.loadClass(name, resolve);
                }
                String path = "hidden/" + name.replace('.', '/') + ".class";
                try (InputStream in = getParent().getResourceAsStream(path)) {
                    byte[] bytes = in.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };
        try {
            return (Weaver) loader.loadClass("darn.weaving.Asm").getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
