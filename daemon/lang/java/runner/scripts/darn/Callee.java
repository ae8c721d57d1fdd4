package darn;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A constructor, method or field that a step can use. */
final class Callee {

    private static final ClassValue<Map<String, Callee>> MEMBERS = new ClassValue<>() {
        @Override
        protected Map<String, Callee> computeValue(Class<?> type) {
            return gather(type);
        }
    };

    final Member member;
    final List<Class<?>> parameters;

    /** Whether a subclass has it again, with the parameters that its type arguments give. */
    private boolean specialized;

    private Callee(Member member) {
        this.member = member;
        parameters =
            member instanceof Executable code ? List.of(code.getParameterTypes()) : List.of();
    }

    /** Those that are not private, inherited ones too, in an order that every JVM agrees on. */
    static Collection<Callee> allOf(Class<?> type) {
        return MEMBERS.get(type).values();
    }

    /** A constructor's name is "", and a field has null for `types`. Null if there is none. */
    static Callee find(Class<?> type, String name, List<String> types) {
        return MEMBERS.get(type).get(types == null ? name : name + types);
    }

    private static Map<String, Callee> gather(Class<?> type) {
        Map<String, Callee> members = new LinkedHashMap<>();
        Set<String> bridged = new HashSet<>();

        for (Class<?> owner : Types.lineage(type)) {
            Map<String, Callee> own = new TreeMap<>();
            for (Member[] kind : declaredBy(owner, owner == type)) {
                for (Member member : kind) {
                    Callee callee = new Callee(member);
                    if (member.isSynthetic()) {
                        bridged.add(callee.key());
                    } else if (
                        !Modifier.isPrivate(member.getModifiers()) &&
                        ((AccessibleObject) member).trySetAccessible()
                    ) {
                        callee.specialized = bridged.contains(callee.key()) && callee.isGeneric();
                        own.put(callee.key(), callee);
                    }
                }
            }
            own.forEach(members::putIfAbsent);
        }
        return members;
    }

    /** Nothing, if it mentions a class of an optional library that is missing. */
    private static List<Member[]> declaredBy(Class<?> owner, boolean withConstructors) {
        try {
            return List.of(
                withConstructors ? owner.getDeclaredConstructors() : new Member[0],
                owner.getDeclaredMethods(),
                owner.getDeclaredFields()
            );
        } catch (LinkageError incomplete) {
            return List.of();
        }
    }

    private String key() {
        return member instanceof Field ? name() : name() + Types.namesOf(parameters);
    }

    private boolean isGeneric() {
        return !Arrays.equals(genericParameters(), parameters.toArray());
    }

    String name() {
        return constructs() ? "" : member.getName();
    }

    Class<?> owner() {
        return member.getDeclaringClass();
    }

    boolean isSpecialized() {
        return specialized;
    }

    boolean constructs() {
        return member instanceof Constructor;
    }

    boolean needsReceiver() {
        return !constructs() && !Modifier.isStatic(member.getModifiers());
    }

    boolean isVariadic() {
        return member instanceof Executable code && code.isVarArgs();
    }

    /** Whether source code in a package could use it. With null, whether all code could. */
    boolean isVisible(String from) {
        boolean isInner = owner().isMemberClass() && !Modifier.isStatic(owner().getModifiers());
        return (
            !specialized &&
            Types.allows(member.getModifiers(), owner(), from) &&
            !(constructs() && isInner) &&
            parameters.stream().allMatch(type -> Types.isVisible(type, from))
        );
    }

    /** Those that the compiler adds to some constructors have no generic type. */
    Type[] genericParameters() {
        Type[] generic =
            member instanceof Executable code ? code.getGenericParameterTypes() : new Type[0];
        return generic.length == parameters.size() ? generic : parameters.toArray(new Type[0]);
    }

    Type genericResult() {
        return member instanceof Method method
            ? method.getGenericReturnType()
            : member instanceof Field field
              ? field.getGenericType()
              : owner();
    }

    Class<?> result() {
        return member instanceof Method method
            ? method.getReturnType()
            : member instanceof Field field
              ? field.getType()
              : owner();
    }

    /** A step without arguments. One that needs no receiver is on the class `through`. */
    Message step(Class<?> through) {
        boolean isField = member instanceof Field;
        return new Message()
            .with("do", constructs() ? "new" : isField ? "get" : "call")
            .with("on", needsReceiver() ? null : Types.export(through, null))
            .with("name", constructs() ? null : name())
            .with("types", isField ? null : Types.namesOf(parameters));
    }

    /** A field is read, or with an argument set. */
    Object invoke(Object receiver, Object... arguments) throws ReflectiveOperationException {
        if (member instanceof Field field) {
            if (arguments.length == 0) {
                return field.get(receiver);
            }
            field.set(receiver, arguments[0]);
            return null;
        }
        return member instanceof Method method
            ? method.invoke(receiver, arguments)
            : ((Constructor<?>) member).newInstance(arguments);
    }
}
