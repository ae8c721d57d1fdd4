package darn;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/** Turns the values of proto/scripts.md into what their spelling in scripting.c would give. */
final class Values {

    private final ClassLoader loader;
    private final IntFunction<Object> results;

    Values(ClassLoader loader, IntFunction<Object> results) {
        this.loader = loader;
        this.results = results;
    }

    static Message of(String kind) {
        return new Message().with("is", kind);
    }

    static Message of(String kind, Object content) {
        Message value = of(kind);
        value.members().put("of", content);
        return value;
    }

    static Message ofStep(int index) {
        return of("step").with("index", index);
    }

    /** With any choice made. */
    static Object chosen(Object value) {
        return is(value, "choice") ? chosen(((Message) value).members().get("chosen")) : value;
    }

    static boolean is(Object value, String kind) {
        return value instanceof Message message && message.text("is").equals(kind);
    }

    /** Empty unless it is a list. */
    static List<?> listOf(Object content) {
        return content instanceof List<?> list ? list : List.of();
    }

    /** `wanted` is the type of the place where it goes. */
    Object build(Object given, Class<?> wanted) throws ReflectiveOperationException {
        Object value = chosen(given);
        if (!(value instanceof Message message)) {
            return value instanceof List<?> list ? Arrays.asList(buildAll(list)) : value;
        }
        Object content = message.members().get("of");

        return switch (message.text("is")) {
            case "step" -> results.apply((int) message.number("index"));
            case "export" -> export(message);
            case "byte" -> ((Number) content).byteValue();
            case "short" -> ((Number) content).shortValue();
            case "int" -> ((Number) content).intValue();
            case "long" -> ((Number) content).longValue();
            case "float" -> ((Number) content).floatValue();
            case "double" -> ((Number) content).doubleValue();
            case "char" -> ((String) content).charAt(0);
            case "unit" -> (char) ((Number) content).intValue();
            case "class" -> Types.named(message.text("type"), loader);
            case "array" -> array(Types.named(message.text("type"), loader), listOf(content));
            case "growing" -> new ArrayList<>(Arrays.asList(buildAll(listOf(content))));
            case "set" -> new LinkedHashSet<>(Arrays.asList(buildAll(listOf(content))));
            case "map" -> map(message.objects("of"));
            case "optional" -> Optional.of(build(content, Object.class));
            case "vacant" -> Optional.empty();
            case "echo" -> StandIns.implement(wanted, (method, arguments) -> arguments[0]);
            case "curve" -> curve(wanted, (Double) build(content, double.class));
            case "function", "procedure" -> function(wanted, content);
            default -> throw new NoSuchFieldException(message.text("is"));
        };
    }

    private Object[] buildAll(List<?> values) throws ReflectiveOperationException {
        Object[] built = new Object[values.size()];
        for (int i = 0; i < built.length; i++) {
            built[i] = build(values.get(i), Object.class);
        }
        return built;
    }

    private Object array(Class<?> component, List<?> items) throws ReflectiveOperationException {
        Object array = Array.newInstance(component, items.size());
        for (int i = 0; i < items.size(); i++) {
            Array.set(array, i, build(items.get(i), component));
        }
        return array;
    }

    private Object map(List<Message> entries) throws ReflectiveOperationException {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (Message entry : entries) {
            map.put(
                build(entry.members().get("key"), Object.class),
                build(entry.members().get("of"), Object.class)
            );
        }
        return map;
    }

    private Object function(Class<?> type, Object content) throws ReflectiveOperationException {
        Method method = StandIns.openMethodsOf(type).get(0);
        Object result = build(content, method.getReturnType());
        return StandIns.implement(type, (called, arguments) -> result);
    }

    private static Object curve(Class<?> type, double drop) {
        return StandIns.implement(
            type,
            (method, arguments) -> (double) arguments[0] * (double) arguments[0] - drop
        );
    }

    /** The class that an export names. */
    Class<?> classOf(Message export) throws ClassNotFoundException {
        return classOf(export, export.texts("path"));
    }

    private Class<?> classOf(Message export, List<String> path) throws ClassNotFoundException {
        return Types.named(export.text("module") + "/" + String.join(".", path), loader);
    }

    /** The static field that an export names. */
    Callee fieldOf(Message export) throws ReflectiveOperationException {
        List<String> path = export.texts("path");
        String name = path.remove(path.size() - 1);
        Callee field = Callee.find(classOf(export, path), name, null);

        if (field == null) {
            throw new NoSuchFieldException(name);
        }
        return field;
    }

    private Object export(Message export) throws ReflectiveOperationException {
        return fieldOf(export).invoke(null);
    }
}
