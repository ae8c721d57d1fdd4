package darn;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;

/** Makes up objects of interfaces and abstract classes. */
final class StandIns {

    private static final int MOST_HEARD = 20;

    /** Answers an interface's open methods, and keeps what they were first given. */
    record Answerer(
        BiFunction<Method, Object[], Object> answer,
        List<Object> heard
    ) implements InvocationHandler {
        @Override
        public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
            if (method.getDeclaringClass() == Object.class) {
                return method.getName().equals("equals")
                    ? (Object) (self == arguments[0])
                    : method.getName().equals("hashCode")
                      ? (Object) 0
                      : "StandIn@000000";
            }
            if (
                method.isDefault() && Modifier.isPublic(method.getDeclaringClass().getModifiers())
            ) {
                return InvocationHandler.invokeDefault(self, method, arguments);
            }
            if (method.isDefault()) {
                return MethodHandles.privateLookupIn(
                    method.getDeclaringClass(),
                    MethodHandles.lookup()
                )
                    .unreflectSpecial(method, method.getDeclaringClass())
                    .bindTo(self)
                    .invokeWithArguments(arguments);
            }
            if (arguments != null && heard.size() < MOST_HEARD) {
                heard.add(arguments[0]);
            }
            return answer.apply(method, arguments);
        }
    }

    private final Map<Constructor<?>, Constructor<?>> subclasses = new HashMap<>();

    /** The methods that a type leaves to those that extend it. */
    static List<Method> openMethodsOf(Class<?> type) {
        List<Method> open = new ArrayList<>();
        for (Callee callee : Callee.allOf(type)) {
            if (
                Modifier.isAbstract(callee.member.getModifiers()) &&
                !callee.isSpecialized() &&
                !(
                    type.isInterface() &&
                    Callee.find(Object.class, callee.name(), Types.namesOf(callee.parameters)) !=
                        null
                )
            ) {
                open.add((Method) callee.member);
            }
        }
        return open;
    }

    /** The key of a method in a step's `with`, which is how its override starts. */
    static String headOf(Method method) {
        String start = "public " + Types.nameOf(method.getReturnType()) + " " + method.getName();
        StringJoiner head = new StringJoiner(", ", start + "(", ")");
        int count = 0;

        for (Class<?> parameter : method.getParameterTypes()) {
            head.add(Types.nameOf(parameter) + " p" + ++count);
        }
        return head.toString();
    }

    static Object implement(Class<?> type, BiFunction<Method, Object[], Object> answer) {
        return Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] { type },
            new Answerer(answer, new ArrayList<>())
        );
    }

    /** `results` is by head. `constructor` is null for an interface. */
    Object extend(
        Class<?> type,
        Callee constructor,
        Object[] arguments,
        Map<String, Object> results
    ) throws ReflectiveOperationException {
        BiFunction<Method, Object[], Object> answer = (method, given) -> {
            Object result = results.get(headOf(method));
            return result != null ? result : Types.zeroOf(method.getReturnType());
        };
        if (type.isInterface()) {
            return implement(type, answer);
        }
        Constructor<?> base = (Constructor<?>) constructor.member;
        List<Method> open = openMethodsOf(type);
        Object[] all = new Object[arguments.length + 1];

        if (!subclasses.containsKey(base)) {
            byte[] classFile = Weaver.ASM.subclass(
                type.getName() + "$StandIn" + subclasses.size(),
                base,
                open
            );
            Class<?> made = MethodHandles.privateLookupIn(type, MethodHandles.lookup()).defineClass(
                classFile
            );
            subclasses.put(base, made.getDeclaredConstructors()[0]);
            subclasses.get(base).setAccessible(true);
        }
        all[0] = open
            .stream()
            .map(method -> answer.apply(method, null))
            .toArray();
        System.arraycopy(arguments, 0, all, 1, arguments.length);
        return subclasses.get(base).newInstance(all);
    }
}
