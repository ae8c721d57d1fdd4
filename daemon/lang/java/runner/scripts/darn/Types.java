package darn;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Types, and their names in scripts: `java.util/Map.Entry[]`. */
final class Types {

    private static final List<Class<?>> PRIMITIVES = List.of(
        boolean.class,
        char.class,
        byte.class,
        short.class,
        int.class,
        long.class,
        float.class,
        double.class
    );

    private static final ClassValue<String> NAMES = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            if (type.isArray()) {
                return get(type.getComponentType()) + "[]";
            }
            return type.isPrimitive()
                ? type.getName()
                : type.getPackageName() + "/" + Framework.simpleName(type.getName());
        }
    };

    private Types() {}

    static String nameOf(Class<?> type) {
        return NAMES.get(type);
    }

    static List<String> namesOf(Iterable<Class<?>> types) {
        List<String> names = new ArrayList<>();
        for (Class<?> type : types) {
            names.add(nameOf(type));
        }
        return names;
    }

    static Class<?> named(String name, ClassLoader loader) throws ClassNotFoundException {
        int slash = name.indexOf('/');

        if (name.endsWith("[]")) {
            return named(name.substring(0, name.length() - 2), loader).arrayType();
        }
        for (Class<?> primitive : PRIMITIVES) {
            if (primitive.getName().equals(name)) {
                return primitive;
            }
        }
        return loader.loadClass(
            (slash > 0 ? name.substring(0, slash) + "." : "") +
                name.substring(slash + 1).replace('.', '$')
        );
    }

    /** The value that stands for a class, or for its static field if that is not null. */
    static Message export(Class<?> type, String field) {
        List<String> path = new ArrayList<>(
            List.of(Framework.simpleName(type.getName()).split("\\."))
        );
        if (field != null) {
            path.add(field);
        }
        return Values.of("export")
            .with("module", type.getPackageName())
            .with("path", path)
            .with("field", field != null ? true : null);
    }

    /** Whether code in a package can name a type. With null, whether all code can. */
    static boolean isVisible(Class<?> type, String from) {
        if (type.isArray()) {
            return isVisible(type.getComponentType(), from);
        }
        Class<?> outer = type.getDeclaringClass();
        return (
            type.getCanonicalName() != null &&
            allows(type.getModifiers(), type, from) &&
            (outer != null
                ? isVisible(outer, from)
                : type.getModule().isExported(type.getPackageName()))
        );
    }

    /** Whether code in a package may use what `owner` declares with these modifiers. */
    static boolean allows(int modifiers, Class<?> owner, String from) {
        return (
            Modifier.isPublic(modifiers) ||
            (!Modifier.isPrivate(modifiers) && owner.getPackageName().equals(from))
        );
    }

    static Class<?> erase(Type type) {
        if (type instanceof ParameterizedType generic) {
            return (Class<?>) generic.getRawType();
        }
        if (type instanceof GenericArrayType array) {
            return erase(array.getGenericComponentType()).arrayType();
        }
        return type instanceof TypeVariable<?> variable
            ? erase(variable.getBounds()[0])
            : type instanceof WildcardType wildcard
              ? erase(boundOf(wildcard))
              : (Class<?>) type;
    }

    static Type boundOf(WildcardType wildcard) {
        Type[] lower = wildcard.getLowerBounds();
        return lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0];
    }

    /** A type's argument, or an array's component; Object if it has none. */
    static Type argument(Type type, int index) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            Type argument = arguments[Math.min(index, arguments.length - 1)];
            return argument instanceof WildcardType wildcard ? boundOf(wildcard) : argument;
        }
        return type instanceof GenericArrayType array
            ? array.getGenericComponentType()
            : erase(type).isArray()
              ? erase(type).getComponentType()
              : Object.class;
    }

    /** A class, its superclasses, and then their interfaces. */
    static Set<Class<?>> lineage(Class<?> type) {
        List<Class<?>> all = new ArrayList<>();
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            all.add(at);
        }
        for (int i = 0; i < all.size(); i++) {
            all.addAll(List.of(all.get(i).getInterfaces()));
        }
        return new LinkedHashSet<>(all);
    }

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    static Class<?> unboxed(Class<?> type) {
        return MethodType.methodType(type).unwrap().returnType();
    }

    /** What a field of this type holds at first. */
    static Object zeroOf(Class<?> type) {
        return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    }

    /** Whether a value of one type can be passed as another. Null is the type of null. */
    static boolean fits(Class<?> given, Class<?> wanted) {
        if (given == null || !wanted.isPrimitive()) {
            return given == null ? !wanted.isPrimitive() : wanted.isAssignableFrom(boxed(given));
        }
        int from = PRIMITIVES.indexOf(unboxed(given));
        int to = PRIMITIVES.indexOf(wanted);
        return from == to || (from > 0 && from < to && (from > 1 || to > 3));
    }
}
