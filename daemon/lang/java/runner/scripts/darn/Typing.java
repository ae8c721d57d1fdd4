package darn;

import darn.Performance.Act;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * An account's `typing`: what source text needs in order to make the calls that a script made.
 *
 * <p>All type variables that nothing binds get one type, the class of the values that were passed
 * for any of them. Where that is not within a variable's bounds, its class stays raw.
 */
final class Typing {

    private final Performance performance;
    private final Class<?> element;

    /** For each step, the arguments of its result's type and of that one's supertypes. */
    private final List<Map<Type, String>> bindings = new ArrayList<>();

    Typing(Performance performance) {
        Set<Class<?>> passed = new HashSet<>();

        this.performance = performance;
        for (Act act : performance.acts()) {
            Type[] parameters = act.callee != null ? act.callee.genericParameters() : new Type[0];
            for (int i = 0; i < parameters.length; i++) {
                addPassed(passed, parameters[i], act.arguments[i]);
            }
        }
        element = passed.size() > 1 ? Object.class : passed.stream().findAny().orElse(String.class);
    }

    private static void addPassed(Set<Class<?>> passed, Type type, Object value) {
        if (type instanceof TypeVariable && value != null) {
            boolean isNamed = Types.isVisible(value.getClass(), null);
            passed.add(isNamed ? value.getClass() : Venue.viewOf(value, Object.class));
        } else if (value instanceof Object[] items) {
            addPassed(passed, type, Arrays.asList(items));
        } else if (value instanceof Collection<?> items && !Venue.isOwn(items.getClass())) {
            items.forEach(item -> addPassed(passed, Types.argument(type, 0), item));
        }
    }

    List<Message> toList() {
        List<Message> typing = new ArrayList<>();
        for (Act act : performance.acts()) {
            typing.add(describe(act));
        }
        return typing;
    }

    private Message describe(Act act) {
        Message on = act.step.object("on");
        Map<Type, String> known = Values.is(on, "step")
            ? bindings.get((int) on.number("index"))
            : Map.of();
        Map<Type, String> own = new HashMap<>();
        Class<?> view = act.view != void.class ? act.view : act.declared;
        Message typing = new Message();

        if (act.step.has("with") || view == void.class) {
            typing.with("type", Types.nameOf(view));
        } else if (act.callee.constructs() || view != act.declared) {
            typing.with("type", bind(view, view.getTypeParameters(), Map.of(), own));
            typing.with("cast", view != act.declared);
        } else {
            Type result = act.callee.genericResult();
            String spelled = spell(result, known, own);
            typing.with(
                "type",
                spelled != null && !spelled.startsWith("?") && !isOpen(result, known)
                    ? spelled
                    : Types.nameOf(view)
            );
        }
        bindings.add(own);
        if (act.callee != null && act.step.has("types")) {
            typing.with("parameters", parametersOf(act.callee, known));
            addArguments(act, typing);
        }
        return typing;
    }

    private List<String> parametersOf(Callee callee, Map<Type, String> known) {
        List<String> names = new ArrayList<>();
        for (Type parameter : callee.genericParameters()) {
            String name = spell(parameter, known, new HashMap<>());
            names.add(name != null ? name : Types.nameOf(Types.erase(parameter)));
        }
        return names;
    }

    /** The compiler infers a method's own variable, and its bound is right whatever that gives. */
    private static boolean isOpen(Type type, Map<Type, String> known) {
        return type instanceof TypeVariable && !known.containsKey(type);
    }

    /** Null if a variable can have no type. What it binds goes to `bound`. */
    private String spell(Type type, Map<Type, String> known, Map<Type, String> bound) {
        if (type instanceof ParameterizedType generic) {
            return bind(Types.erase(type), generic.getActualTypeArguments(), known, bound);
        }
        if (type instanceof TypeVariable<?> variable) {
            boolean fits = Arrays.stream(variable.getBounds()).allMatch(limit ->
                Types.erase(limit).isAssignableFrom(element)
            );
            return known.getOrDefault(type, fits ? Types.nameOf(element) : null);
        }
        if (type instanceof WildcardType wildcard) {
            String limit = spell(Types.boundOf(wildcard), known, new HashMap<>());
            return limit == null || limit.startsWith("?") || Types.boundOf(wildcard) == Object.class
                ? "?"
                : (wildcard.getLowerBounds().length > 0 ? "? super " : "? extends ") + limit;
        }
        if (type instanceof GenericArrayType array) {
            String component = spell(array.getGenericComponentType(), known, new HashMap<>());
            return component != null ? component + "[]" : null;
        }
        Class<?> plain = (Class<?>) type;
        return plain.getTypeParameters().length == 0
            ? bind(plain, new Type[0], known, bound)
            : Types.nameOf(plain);
    }

    private String bind(
        Class<?> raw,
        Type[] arguments,
        Map<Type, String> known,
        Map<Type, String> bound
    ) {
        StringJoiner list = new StringJoiner(", ", "<", ">").setEmptyValue("");
        Map<Type, String> own = new HashMap<>();

        for (int i = 0; i < arguments.length; i++) {
            String argument = spell(arguments[i], known, new HashMap<>());
            if (argument == null) {
                return Types.nameOf(raw);
            }
            list.add(argument);
            own.put(raw.getTypeParameters()[i], argument);
        }
        bound.putAll(own);
        for (Type parent : Venue.isOwn(raw) ? parentsOf(raw) : List.<Type>of()) {
            inherit(parent, own, bound);
        }
        return Types.nameOf(raw) + list;
    }

    /** Without looking into the arguments' own parents, which may lead back here. */
    private static void inherit(Type parent, Map<Type, String> known, Map<Type, String> bound) {
        Class<?> raw = Types.erase(parent);
        Map<Type, String> own = new HashMap<>();

        for (
            int i = 0;
            parent instanceof ParameterizedType && i < raw.getTypeParameters().length;
            i++
        ) {
            Type argument = Types.argument(parent, i);
            own.put(
                raw.getTypeParameters()[i],
                known.getOrDefault(argument, Types.nameOf(Types.erase(argument)))
            );
        }
        bound.putAll(own);
        parentsOf(raw).forEach(next -> inherit(next, own, bound));
    }

    private static List<Type> parentsOf(Class<?> type) {
        List<Type> parents = new ArrayList<>(List.of(type.getGenericInterfaces()));
        if (type.getGenericSuperclass() != null) {
            parents.add(type.getGenericSuperclass());
        }
        return parents;
    }

    /** Arguments are cast only where the compiler might choose another overload. */
    private void addArguments(Act act, Message typing) {
        List<?> given = Values.listOf(act.step.members().get("args"));
        List<Class<?>> types = new ArrayList<>();
        List<String> casts = new ArrayList<>();

        for (int i = 0; i < given.size(); i++) {
            types.add(typeOf(Values.chosen(given.get(i)), act.arguments[i]));
        }
        if (spreads(act, given, types)) {
            typing.with("spread", true);
            return;
        }
        boolean isContested = hasRival(act, types);
        for (int i = 0; i < given.size(); i++) {
            Class<?> parameter = act.callee.parameters.get(i);
            boolean isLoneNull =
                types.get(i) == null && act.callee.isVariadic() && i == given.size() - 1;
            casts.add(
                (isContested || isLoneNull) && types.get(i) != parameter
                    ? Types.nameOf(parameter)
                    : ""
            );
        }
        typing.with("casts", casts);
    }

    private boolean spreads(Act act, List<?> given, List<Class<?>> types) {
        int last = given.size() - 1;
        if (!act.callee.isVariadic() || !Values.is(Values.chosen(given.get(last)), "array")) {
            return false;
        }
        List<Class<?>> spread = new ArrayList<>(types.subList(0, last));
        List<?> items = Values.listOf(
            ((Message) Values.chosen(given.get(last))).members().get("of")
        );

        for (int i = 0; i < items.size(); i++) {
            spread.add(typeOf(Values.chosen(items.get(i)), Array.get(act.arguments[last], i)));
        }
        boolean passesForArray =
            items.size() == 1 && Types.fits(spread.get(last), act.callee.parameters.get(last));
        return !passesForArray && !hasRival(act, spread);
    }

    /** As the compiler would see a value's spelling. Null for null, and for a lambda. */
    private Class<?> typeOf(Object value, Object built) {
        if (Values.is(value, "step")) {
            return performance.acts().get((int) ((Message) value).number("index")).view;
        }
        return built == null || Proxy.isProxyClass(built.getClass())
            ? null
            : Types.unboxed(built.getClass());
    }

    private static boolean hasRival(Act act, List<Class<?>> types) {
        Callee chosen = act.callee;
        for (Callee rival : Callee.allOf(chosen.owner())) {
            boolean yields =
                !chosen.isVariadic() &&
                accepts(rival, chosen.parameters) &&
                !accepts(chosen, rival.parameters);
            if (
                rival.name().equals(chosen.name()) &&
                !rival.parameters.equals(chosen.parameters) &&
                !rival.isSpecialized() &&
                accepts(rival, types) &&
                !yields
            ) {
                return true;
            }
        }
        return false;
    }

    private static boolean accepts(Callee callee, List<Class<?>> types) {
        int fixed = callee.parameters.size() - (callee.isVariadic() ? 1 : 0);
        boolean fits = callee.isVariadic() ? types.size() >= fixed : types.size() == fixed;

        for (int i = 0; fits && i < types.size(); i++) {
            Class<?> parameter = callee.parameters.get(Math.min(i, fixed));
            fits =
                Types.fits(types.get(i), parameter) ||
                (i >= fixed && Types.fits(types.get(i), parameter.getComponentType()));
        }
        return fits;
    }
}
