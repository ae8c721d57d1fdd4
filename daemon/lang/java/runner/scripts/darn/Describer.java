package darn;

import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns Java's plain data into the values of proto/scripts.md. Subclasses say what the rest is. */
abstract class Describer {

    static final int LONGEST_LIST = 100;
    private static final int DEEPEST = 6;

    private int depth;

    /** A string. */
    abstract Object text(String text);

    /** An object that is not plain data, in a place of type `seen`. */
    abstract Object other(Object value, Class<?> seen);

    /** In place of the items of a list from LONGEST_LIST on, or of what lies too deep. */
    abstract Object rest(List<?> items);

    /** Whether the order in which a set or map was filled is left out. */
    abstract boolean sorts();

    /** What JSON can carry to the daemon. */
    static boolean isSound(String text) {
        return text
            .codePoints()
            .noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE);
    }

    static Message opaque(String text) {
        return Values.of("opaque").with("text", text);
    }

    static boolean isScalar(Object value) {
        return (
            value == null ||
            value instanceof String ||
            value instanceof Enum ||
            value instanceof Class ||
            Types.unboxed(value.getClass()).isPrimitive()
        );
    }

    /** A number, character or boolean. */
    static Object primitive(Object value) {
        String kind = Types.unboxed(value.getClass()).getName();

        if (value instanceof Character unit) {
            return isSound(unit.toString())
                ? Values.of(kind, unit.toString())
                : Values.of("unit", (int) unit);
        }
        if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
            double size = number.doubleValue();
            return Types.export(
                value.getClass(),
                size > 0 ? "POSITIVE_INFINITY" : size < 0 ? "NEGATIVE_INFINITY" : "NaN"
            );
        }
        return value instanceof Boolean ? value : Values.of(kind, value);
    }

    Object describe(Object value, Class<?> seen) {
        if (isScalar(value)) {
            return scalar(value, seen);
        }
        if (depth >= DEEPEST) {
            return rest(List.of());
        }
        depth++;
        try {
            return Venue.isOwn(value.getClass()) ? other(value, seen) : compound(value, seen);
        } finally {
            depth--;
        }
    }

    private Object scalar(Object value, Class<?> seen) {
        if (value instanceof Enum<?> constant) {
            Class<?> type = constant.getDeclaringClass();
            return Types.isVisible(type, type.getPackageName())
                ? Types.export(type, constant.name())
                : other(value, seen);
        }
        if (value instanceof Class<?> type) {
            return Types.isVisible(type, type.getPackageName())
                ? Values.of("class").with("type", Types.nameOf(type))
                : other(value, seen);
        }
        return value == null ? null : value instanceof String text ? text(text) : primitive(value);
    }

    /** Any collection or map, whoever wrote it. */
    Object compound(Object value, Class<?> seen) {
        Class<?> component = value.getClass().getComponentType();

        if (component != null) {
            return Values.of("array", items(elementsOf(value), component)).with(
                "type",
                Types.nameOf(component)
            );
        }
        if (value instanceof Optional<?> optional) {
            return optional.isEmpty()
                ? Values.of("vacant")
                : Values.of("optional", describe(optional.get(), Object.class));
        }
        if (value instanceof Map<?, ?> map) {
            return map(map);
        }
        if (value instanceof Set<?> set) {
            return Values.of("set", ordered(items(set, Object.class)));
        }
        return value instanceof List<?> list ? items(list, Object.class) : other(value, seen);
    }

    private static List<Object> elementsOf(Object array) {
        return new AbstractList<>() {
            @Override
            public Object get(int index) {
                return Array.get(array, index);
            }

            @Override
            public int size() {
                return Array.getLength(array);
            }
        };
    }

    /** Which items of a long set come first is an accident, so none do. */
    List<Object> items(Collection<?> items, Class<?> seen) {
        int shown = items.size() > LONGEST_LIST && items instanceof Set ? 0 : LONGEST_LIST;
        List<?> all = items instanceof List<?> list ? list : new ArrayList<>(items);
        List<Object> described = new ArrayList<>();

        for (Object item : all.subList(0, Math.min(shown, all.size()))) {
            described.add(describe(item, seen));
        }
        if (all.size() > shown) {
            described.add(rest(all.subList(shown, all.size())));
        }
        return described;
    }

    private Object map(Map<?, ?> map) {
        if (map.size() > LONGEST_LIST) {
            return rest(new ArrayList<>(map.entrySet()));
        }
        List<Object> entries = new ArrayList<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            Message described = Values.of("entry", describe(entry.getValue(), Object.class));
            described.members().put("key", describe(entry.getKey(), Object.class));
            entries.add(described);
        }
        return Values.of("map", ordered(entries)).with("type", "Object, Object");
    }

    private List<Object> ordered(List<Object> items) {
        if (sorts()) {
            items.sort(Comparator.comparing(Describer::toJson));
        }
        return items;
    }

    static String toJson(Object value) {
        StringBuilder json = new StringBuilder();
        Json.write(value, json);
        return json.toString();
    }
}
