package darn;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** One loading of the workspace for scripts, which lasts from one request to the next. */
final class Venue {

    /** By the class file itself, which the build keeps for as long as it holds. */
    private static final Map<byte[], byte[]> CONFINED = new WeakHashMap<>();
    private static final Map<byte[], Weaver.Outline> OUTLINES = new WeakHashMap<>();

    private static Venue current;

    /** The package of the code that is explored, which is where its tests go; or null. */
    private static String home;

    final Session session;
    final Loader loader;
    final StandIns standIns = new StandIns();
    private final Set<Class<?>> introduced = new HashSet<>();
    private Samples samples;

    private Venue(Session session) {
        this.session = session;
        loader = new Loader(session.build(), (unit, classFile) -> confined(classFile));
    }

    private static byte[] confined(byte[] classFile) {
        synchronized (CONFINED) {
            return CONFINED.computeIfAbsent(classFile, same -> Weaver.ASM.confine(same.clone()));
        }
    }

    static Venue open(Session session, Message request) {
        if (current == null || request.flag("fresh") || !request.texts("changed").isEmpty()) {
            session.channel().send(Message.event("loading"));
            session.build().focus(new Lenses());
            session.build().narrow();
            World.forget();
            current = new Venue(session);
        }
        Thread.currentThread().setContextClassLoader(current.loader);
        return current;
    }

    /** A loading that owes nothing to this one. */
    Venue renew() {
        return open(session, new Message().with("fresh", true));
    }

    /** Whether a class is the workspace's, or stands in for one that is. */
    static boolean isOwn(Class<?> type) {
        return type.getClassLoader() instanceof Loader && !type.isArray();
    }

    /** The narrowest of the workspace's types that users could hold a value by, or else `seen`. */
    static Class<?> viewOf(Object value, Class<?> seen) {
        for (
            Class<?> type = value != null ? value.getClass() : seen;
            isOwn(type) && seen.isAssignableFrom(type);
            type = type.getSuperclass()
        ) {
            if (
                !type.isSynthetic() &&
                !Proxy.isProxyClass(type) &&
                Types.isVisible(type, seen.getPackageName())
            ) {
                return type;
            }
            if (type.isInterface()) {
                break;
            }
        }
        return seen;
    }

    /** Those of a source that have names. It is compiled if need be. */
    List<Class<?>> classesOf(String path) {
        Unit unit = session.build().require(session.build().sources().at(path));
        List<Class<?>> classes = new ArrayList<>();

        for (String name : unit != null ? unit.classes.keySet() : Set.<String>of()) {
            try {
                if (!name.matches(".*\\$\\d.*")) {
                    classes.add(loader.loadClass(name));
                }
            } catch (ClassNotFoundException | LinkageError incomplete) {
                // It extends a class of an optional library that is missing.
            }
        }
        return classes;
    }

    Weaver.Outline outlineOf(Class<?> type) {
        Unit unit = isOwn(type) ? session.build().provider(type.getName()) : null;
        return unit == null
            ? new Weaver.Outline(Map.of(), Set.of())
            : OUTLINES.computeIfAbsent(unit.classes.get(type.getName()), Weaver.ASM::outline);
    }

    void settleIn(String inPackage) {
        home = inPackage;
        samples = null;
        introduced.clear();
    }

    Samples samples() {
        if (samples == null) {
            samples = new Samples(this, home);
        }
        return samples;
    }

    /** The name that a take has for a type. The first time, the daemon is told its methods. */
    String introduce(Class<?> type) {
        if (!isOwn(type)) {
            return "";
        }
        if (introduced.add(type)) {
            List<Message> methods = home != null ? new Callables(this).methodsOf(type) : List.of();
            session
                .channel()
                .queue(
                    Message.event("type")
                        .with("name", Types.nameOf(type))
                        .with("callables", methods)
                );
        }
        return Types.nameOf(type);
    }
}
