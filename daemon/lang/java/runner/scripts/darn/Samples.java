package darn;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A few values of each type, for the daemon to start from and vary. */
final class Samples {

    private static final int DEEPEST = 2;
    private static final int MOST_CONSTANTS = 24;
    private static final int MOST_TESTED = 12;

    private static final List<Object> LITERALS = List.of(
        "a",
        "",
        1,
        0,
        5,
        2L,
        0L,
        1.0,
        0.5,
        0.0,
        true,
        false,
        'a',
        1.5f,
        (short) 1,
        (byte) 1
    );

    private static final List<Class<?>> CLASSES = List.of(
        String.class,
        Object.class,
        int.class,
        void.class,
        Integer.class,
        String[].class,
        List.class,
        Map.Entry.class,
        Deprecated.class,
        Thread.State.class,
        RuntimeException.class
    );

    final String home;

    /** The types that some sample leaves to earlier steps to make. */
    final Set<Class<?>> wanted = new LinkedHashSet<>();

    private final Venue venue;
    private final Map<List<Object>, List<Object>> known = new HashMap<>();

    Samples(Venue venue, String home) {
        this.venue = venue;
        this.home = home;
    }

    /** For a parameter of a member of `owner`. Null is among those of a reference type. */
    List<Object> of(Type type, Class<?> owner) {
        List<Object> key = List.of(type, type.getTypeName().contains("Object") ? owner : "");

        if (!known.containsKey(key)) {
            List<Object> samples = new ArrayList<>(within(type, owner, 0));
            if (!Types.erase(type).isPrimitive()) {
                // Most code has little to say to null.
                samples.addAll(samples.size() < 3 ? List.copyOf(samples) : List.of());
                samples.add(null);
            }
            known.put(key, samples);
        }
        return known.get(key);
    }

    private List<Object> within(Type type, Class<?> owner, int depth) {
        Class<?> raw = Types.erase(type);
        List<Object> samples = new ArrayList<>();

        if (!Types.isVisible(raw, home)) {
            return samples;
        }
        addLiterals(samples, type);
        if (raw == Object.class || raw.isPrimitive() || !samples.isEmpty()) {
            return type == Object.class ? withTested(samples, owner, depth) : samples;
        }
        if (Class.class == raw || Type.class == raw) {
            addClasses(samples, type);
        } else if (!addContainers(samples, type, owner, depth)) {
            addConstants(samples, raw);
            if (isFunctional(raw) && depth < DEEPEST) {
                addFunctions(samples, type, owner);
            }
            if (
                !raw.isEnum() && (Venue.isOwn(raw) || samples.isEmpty() || Callables.canMake(raw))
            ) {
                samples.add(want(raw));
            }
        }
        return samples;
    }

    private Message want(Class<?> type) {
        wanted.add(type);
        return Values.of("wanted").with("type", Types.nameOf(type));
    }

    /** A type variable keeps to one class, which its other uses can then agree on. */
    private static void addLiterals(List<Object> samples, Type type) {
        Class<?> raw = Types.boxed(Types.erase(type));
        boolean isBroad = !Modifier.isFinal(raw.getModifiers());
        Set<Class<?>> classes = new LinkedHashSet<>();

        for (Object literal : LITERALS) {
            if (raw.isInstance(literal)) {
                classes.add(literal.getClass());
                if (classes.size() <= (type instanceof TypeVariable ? 1 : 2) || !isBroad) {
                    samples.add(literal instanceof String ? literal : Describer.primitive(literal));
                }
            }
        }
    }

    /** Code that takes any object tells by `instanceof` which it has in mind. */
    private List<Object> withTested(List<Object> samples, Class<?> owner, int depth) {
        Set<Class<?>> types = new LinkedHashSet<>(Venue.isOwn(owner) ? List.of(owner) : List.of());

        for (String name : venue.outlineOf(owner).tested()) {
            try {
                types.add(Types.named(name.replaceFirst("\\.([^.]*)$", "/$1"), venue.loader));
            } catch (ClassNotFoundException | LinkageError absent) {
                // The code cannot meet one either.
            }
        }
        types.remove(Object.class);
        if (types.remove(Enum.class)) {
            types.add(Thread.State.class);
        }
        for (Class<?> type : types
            .stream()
            .limit(depth < DEEPEST ? MOST_TESTED : 0)
            .toList()) {
            List<Object> more = within(type, Object.class, depth + 1);
            samples.addAll(more.subList(Math.max(more.size() - 2, 0), more.size()));
        }
        return samples;
    }

    private static Message choice(List<Object> among, int chosen) {
        return Values.of("choice").with("chosen", among.get(chosen)).with("among", among);
    }

    private static void addChoices(List<Object> samples, List<Object> among) {
        if (!among.isEmpty()) {
            samples.add(choice(among, 0));
            samples.add(choice(among, among.size() - 1));
        }
    }

    private void addClasses(List<Object> samples, Type type) {
        Class<?> bound = Types.erase(Types.argument(type, 0));
        List<Object> among = new ArrayList<>();

        for (Class<?> candidate : CLASSES) {
            if (bound.isAssignableFrom(Types.boxed(candidate))) {
                among.add(Values.of("class").with("type", Types.nameOf(candidate)));
            }
        }
        if (bound != Object.class && Types.isVisible(bound, home)) {
            among.add(Values.of("class").with("type", Types.nameOf(bound)));
        }
        addChoices(samples, among);
    }

    private void addConstants(List<Object> samples, Class<?> type) {
        Class<?> holder = type == Charset.class ? StandardCharsets.class : type;
        List<Object> among = new ArrayList<>();

        for (Callee field : Callee.allOf(holder)) {
            if (
                field.member instanceof Field &&
                !field.needsReceiver() &&
                field.isVisible(home) &&
                type.isAssignableFrom(field.result()) &&
                among.size() < MOST_CONSTANTS
            ) {
                among.add(Types.export(holder, field.name()));
            }
        }
        addChoices(samples, among);
    }

    /** Lists of each sample alone, of two and of none. */
    private List<List<Object>> listsOf(Type item, Class<?> owner, int depth) {
        List<Object> items = depth < DEEPEST ? within(item, owner, depth + 1) : List.of();
        List<List<Object>> lists = new ArrayList<>(List.of(List.of()));

        for (Object one : items.subList(0, depth == 0 ? items.size() : Math.min(items.size(), 1))) {
            lists.add(List.of(one));
        }
        if (!items.isEmpty()) {
            lists.add(List.of(items.get(0), items.get(1 % items.size())));
            lists.add(
                List.of(items.get(1 % items.size()), items.get(0), items.get(2 % items.size()))
            );
        }
        if (depth == 0) {
            addLonger(lists, Types.erase(item), items);
        }
        return lists;
    }

    /** Much code wants its numbers in order, or its rows all as long as one another. */
    private static void addLonger(List<List<Object>> lists, Class<?> item, List<Object> items) {
        String kind = Types.unboxed(item).getName();

        if (List.of("int", "long", "double").contains(kind)) {
            IntFunction<Object> number = n -> Values.of(kind, n);
            lists.add(IntStream.rangeClosed(1, 4).mapToObj(number).toList());
            lists.add(
                IntStream.range(0, 8)
                    .map(n -> n * n)
                    .mapToObj(number)
                    .toList()
            );
        } else if (item.isArray() && items.size() >= 2) {
            lists.add(Collections.nCopies(2, items.get(items.size() - 2)));
            lists.add(Collections.nCopies(4, items.get(items.size() - 1)));
        }
    }

    private boolean addContainers(List<Object> samples, Type type, Class<?> owner, int depth) {
        Class<?> raw = Types.erase(type);
        boolean isList =
            raw.isAssignableFrom(ArrayList.class) && Iterable.class.isAssignableFrom(raw);
        boolean isSet =
            !isList && raw.isAssignableFrom(LinkedHashSet.class) && Set.class.isAssignableFrom(raw);
        boolean isMap =
            raw.isAssignableFrom(LinkedHashMap.class) && Map.class.isAssignableFrom(raw);

        if (!raw.isArray() && !isList && !isSet && !isMap && raw != Optional.class) {
            return false;
        }
        for (List<Object> items : listsOf(Types.argument(type, isMap ? 1 : 0), owner, depth)) {
            if (raw.isArray()) {
                samples.add(
                    Values.of("array", items).with("type", Types.nameOf(raw.getComponentType()))
                );
            } else if (isMap) {
                samples.add(mapOf(type, within(Types.argument(type, 0), owner, DEEPEST), items));
            } else if (isList) {
                samples.add(
                    items.size() == 1 && raw.isInterface() ? items : Values.of("growing", items)
                );
            } else if (isSet) {
                samples.add(Values.of("set", items));
            } else if (items.size() <= 1) {
                samples.add(
                    items.isEmpty() ? Values.of("vacant") : Values.of("optional", items.get(0))
                );
            }
        }
        return true;
    }

    private static Message mapOf(Type type, List<Object> keys, List<Object> items) {
        List<Object> entries = new ArrayList<>();
        for (int i = 0; i < Math.min(keys.size(), items.size()); i++) {
            entries.add(Values.of("entry", items.get(i)).with("key", keys.get(i)));
        }
        return Values.of("map", entries).with("type", argumentsOfMap(type));
    }

    /** What a map that is passed as this type is to be declared with. */
    static String argumentsOfMap(Type type) {
        List<String> names = new ArrayList<>();
        for (Type argument : List.of(Types.argument(type, 0), Types.argument(type, 1))) {
            names.add(
                argument instanceof TypeVariable ? "String" : Types.nameOf(Types.erase(argument))
            );
        }
        return String.join(", ", names);
    }

    private static boolean isFunctional(Class<?> type) {
        List<Method> open = type.isInterface() ? StandIns.openMethodsOf(type) : List.of();
        return (
            open.size() == 1 &&
            open.get(0).getTypeParameters().length == 0 &&
            !type.isAnnotation() &&
            !type.isSealed()
        );
    }

    private void addFunctions(List<Object> samples, Type type, Class<?> owner) {
        Method method = StandIns.openMethodsOf(Types.erase(type)).get(0);
        List<TypeVariable<?>> variables = Arrays.asList(Types.erase(type).getTypeParameters());
        Type result = method.getGenericReturnType();
        List<String> names = new ArrayList<>();

        while (names.size() < method.getParameterCount()) {
            names.add("p" + (names.size() + 1));
        }
        String head = "(" + String.join(", ", names) + ")";
        result = variables.contains(result)
            ? Types.argument(type, variables.indexOf(result))
            : result;
        if (result == void.class) {
            samples.add(Values.of("procedure").with("type", head));
        }
        for (Object value : result != void.class ? within(result, owner, DEEPEST) : List.of()) {
            samples.add(Values.of("function", value).with("type", head));
        }
        if (result == double.class && List.of(method.getParameterTypes()).equals(List.of(result))) {
            samples.add(Values.of("curve", Values.of("double", 2)).with("type", head));
        }
        if (
            !names.isEmpty() &&
            result != void.class &&
            (result instanceof TypeVariable ||
                method.getGenericParameterTypes()[0].equals(method.getGenericReturnType()) ||
                (variables.size() == 2 && Types.argument(type, 0).equals(result)))
        ) {
            samples.add(Values.of("echo").with("type", head));
        }
    }
}
