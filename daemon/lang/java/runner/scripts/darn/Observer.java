package darn;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;

/**
 * Describes values for an account. An object is what its users can see of it: its open fields and
 * what its getters say. Private fields are no part of that, so they may be rearranged freely.
 */
final class Observer extends Describer {

    private static final int LONGEST_STRING = 20_000;
    private static final int MOST_YIELDED = 30;

    /** Objects within objects, beyond which only toString() is asked; and how many in all. */
    private static final int DEEPEST = 2;
    private static final int MOST_OBJECTS = 40;

    private static final Pattern GETTER = Pattern.compile(
        "(get|is|has)(?!And|Next|Or[A-Z]|Class$)([A-Z].*)?|size|length|count|peek|\\w+Value|toString"
    );
    private static final Pattern IDENTITY = Pattern.compile(
        "(\\$\\$Lambda[$/]\\S*|\\$StandIn\\d+|(?<=[A-Z][\\w$;]{0,80}))@[0-9a-f]{5,8}\\b"
    );

    private static final ClassValue<List<Callee>> GETTERS = new ClassValue<>() {
        @Override
        protected List<Callee> computeValue(Class<?> type) {
            return Callee.allOf(type).stream().filter(Observer::isGetter).toList();
        }
    };

    private final String root = System.getenv("DARN_ROOT");
    private final long fuel;
    private int depth;
    private int objects;

    /** Each getter may spend `fuel`. */
    Observer(long fuel) {
        this.fuel = fuel;
    }

    static boolean isGetter(Callee callee) {
        Class<?> owner = callee.owner();
        boolean isOpen =
            Modifier.isPublic(callee.member.getModifiers()) ||
            (!Modifier.isPublic(owner.getModifiers()) && Venue.isOwn(owner));

        if (
            !isOpen ||
            !callee.needsReceiver() ||
            !callee.parameters.isEmpty() ||
            callee.result() == void.class ||
            owner == Object.class
        ) {
            return false;
        }
        if (!Venue.isOwn(owner)) {
            return callee.name().matches("toString|getMessage");
        }
        return (
            callee.member instanceof Field ||
            GETTER.matcher(callee.name()).matches() ||
            hasField(owner, callee.name())
        );
    }

    private static boolean hasField(Class<?> type, String name) {
        return List.of(type.getDeclaredFields())
            .stream()
            .anyMatch(it -> it.getName().equals(name));
    }

    /** A result or an argument. Outside a collection, a test must tell a box from its content. */
    Object observe(Object value, Class<?> seen) {
        objects = 0;
        try {
            Fuel.fill(fuel, 0);
            return typed(value, seen);
        } catch (RuntimeException | Fuel.Exhausted | StackOverflowError | World.Lost unfit) {
            return opaque("…");
        }
    }

    private Object typed(Object value, Class<?> seen) {
        Object described = describe(value, seen);

        if (value == null || seen.isPrimitive() || !Types.unboxed(value.getClass()).isPrimitive()) {
            return seen == void.class ? Values.of("void") : described;
        }
        return Values.of("boxed", described).with("type", Types.nameOf(value.getClass()));
    }

    @Override
    boolean sorts() {
        return true;
    }

    @Override
    Object text(String text) {
        // The workspace's place differs from one sandbox to the next.
        String plain = text.replace(root, ".");

        plain = plain.indexOf('@') >= 0 ? IDENTITY.matcher(plain).replaceAll("@…") : plain;
        if (plain.length() > LONGEST_STRING || !isSound(plain)) {
            String start = plain.substring(0, Math.min(plain.length(), LONGEST_LIST));
            return opaque(start + "… " + HexFormat.of().toHexDigits(plain.hashCode()));
        }
        return plain.equals(text) ? text : opaque(plain);
    }

    /** A sum does not depend on the order of a set. */
    @Override
    Object rest(List<?> items) {
        int sum = 0;
        for (Object item : items.subList(0, Math.min(items.size(), LONGEST_STRING))) {
            boolean hashesAlike = item instanceof String || item instanceof Number;
            sum += hashesAlike && !Venue.isOwn(item.getClass()) ? item.hashCode() : 0;
        }
        return opaque(items.isEmpty() ? "…" : "… " + items.size() + " more, sum " + sum);
    }

    @Override
    Object other(Object value, Class<?> seen) {
        if (
            Proxy.isProxyClass(value.getClass()) &&
            Proxy.getInvocationHandler(value) instanceof StandIns.Answerer answerer
        ) {
            return Values.of("called", items(answerer.heard(), Object.class));
        }
        if (value instanceof Class || value instanceof Enum) {
            return opaque(value instanceof Enum<?> constant ? constant.name() : "a class");
        }
        if (value instanceof Iterator<?> || value instanceof BaseStream<?, ?>) {
            return drain(
                value instanceof BaseStream<?, ?> all ? all.iterator() : (Iterator<?>) value
            );
        }
        if (Venue.isOwn(seen)) {
            return instance(value, seen);
        }
        if (value instanceof List<?> || value instanceof Set<?> || value instanceof Map<?, ?>) {
            return compound(value, seen);
        }
        return value instanceof Collection<?> items
            ? Values.of("iterator", items(items, Object.class))
            : instance(value, Venue.viewOf(value, seen));
    }

    private Object drain(Iterator<?> iterator) {
        List<Object> items = new ArrayList<>();
        while (items.size() < MOST_YIELDED && iterator.hasNext()) {
            items.add(iterator.next());
        }
        return Values.of("iterator", items(items, Object.class));
    }

    /** What has no members to look at says only what it is. */
    static Message bare(Class<?> type) {
        return Values.of("instance", new Message()).with("type", Types.nameOf(type));
    }

    private Object instance(Object value, Class<?> view) {
        Message instance = bare(view);
        Map<String, Object> members = instance.object("of").members();
        boolean isNear = depth < DEEPEST && objects++ < MOST_OBJECTS;

        depth++;
        try {
            for (Callee getter : isNear ? GETTERS.get(view) : List.<Callee>of()) {
                members.put(
                    getter.name() + (getter.member instanceof Field ? "" : "()"),
                    ask(getter, value)
                );
            }
            Callee printer = Callee.find(value.getClass(), "toString", List.of());
            if (printer.owner() != Object.class && !members.containsKey("toString()")) {
                members.put("toString()", ask(printer, value));
            }
        } finally {
            depth--;
        }
        return instance;
    }

    Object ask(Callee getter, Object object) {
        try {
            Fuel.fill(fuel, 0);
            Object answer = getter.invoke(object);
            return answer == object ? opaque("itself") : typed(answer, getter.result());
        } catch (InvocationTargetException failed) {
            return opaque("throws " + failed.getCause().getClass().getSimpleName());
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
