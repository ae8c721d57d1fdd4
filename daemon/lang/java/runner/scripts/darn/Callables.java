package darn;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What some classes offer to be called, and what can make the objects that those calls take. */
final class Callables {

    private static final int MOST_WANTED = 40;
    private static final int MOST_MAKERS = 12;
    private static final int MOST_USERS = 60;
    private static final int MOST_OPEN_METHODS = 16;

    /**
     * How to make the JDK's objects: a class, a method or "new", and the parameters. Its other
     * constructors open files and sockets, or start threads.
     */
    private static final String[] STANDARD = {
        "java.io/BufferedReader new java.io/Reader",
        "java.io/ByteArrayInputStream new byte[]",
        "java.io/ByteArrayOutputStream new",
        "java.io/DataInputStream new java.io/InputStream",
        "java.io/DataOutputStream new java.io/OutputStream",
        "java.io/File new java.lang/String",
        "java.io/ObjectOutputStream new java.io/OutputStream",
        "java.io/PrintStream new java.io/OutputStream",
        "java.io/PrintWriter new java.io/Writer",
        "java.io/StringReader new java.lang/String",
        "java.io/StringWriter new",
        "java.lang/RuntimeException new java.lang/String",
        "java.lang/StringBuffer new java.lang/String",
        "java.lang/StringBuilder new",
        "java.math/BigDecimal valueOf double",
        "java.math/BigInteger valueOf long",
        "java.nio/ByteBuffer wrap byte[]",
        "java.nio.file/Paths get java.lang/String java.lang/String[]",
        "java.text/FieldPosition new int",
        "java.text/ParsePosition new int",
        "java.time/Duration ofSeconds long",
        "java.time/Instant ofEpochSecond long",
        "java.time/LocalDate ofEpochDay long",
        "java.time/LocalDateTime of int int int int int",
        "java.util/ArrayDeque new java.util/Collection",
        "java.util/BitSet valueOf long[]",
        "java.util/Date new long",
        "java.util/GregorianCalendar new int int int",
        "java.util/LinkedList new java.util/Collection",
        "java.util/List iterator",
        "java.util/List stream",
        "java.util/Properties new",
        "java.util/Random new long",
        "java.util/TimeZone getTimeZone java.lang/String",
        "java.util/TreeMap new java.util/Map",
        "java.util/TreeSet new java.util/Collection",
        "java.util/UUID new long long",
        "java.util/Arrays asList java.lang/Object[]",
        "java.util.regex/Pattern compile java.lang/String",
    };

    private record Maker(Class<?> through, Callee callee) {}

    private static List<Maker> standard;

    private final Venue venue;
    private final Samples samples;
    private final List<Message> listed = new ArrayList<>();
    private final Set<Maker> seen = new HashSet<>();

    Callables(Venue venue) {
        this.venue = venue;
        samples = venue.samples();
    }

    private static List<Maker> standardMakers() {
        if (standard == null) {
            standard = new ArrayList<>();
            for (String line : STANDARD) {
                List<String> words = List.of(line.split(" "));
                try {
                    Class<?> type = Types.named(words.get(0), ClassLoader.getSystemClassLoader());
                    String name = words.get(1).equals("new") ? "" : words.get(1);
                    standard.add(
                        new Maker(type, Callee.find(type, name, words.subList(2, words.size())))
                    );
                } catch (ClassNotFoundException impossible) {
                    throw new IllegalStateException(impossible);
                }
            }
        }
        return standard;
    }

    /** Whether STANDARD can make one. */
    static boolean canMake(Class<?> type) {
        return standardMakers()
            .stream()
            .anyMatch(it -> type.isAssignableFrom(it.callee.result()));
    }

    /** Those that need an object of this type. */
    List<Message> methodsOf(Class<?> type) {
        for (Callee callee : Callee.allOf(type)) {
            if (callee.needsReceiver() && Venue.isOwn(callee.owner())) {
                add(type, callee);
            }
        }
        return listed;
    }

    /** All of these classes' own, and then the makers. */
    List<Message> survey(List<Class<?>> classes) {
        Set<Class<?>> sought = new HashSet<>();

        for (Class<?> type : classes) {
            for (Callee callee : Callee.allOf(type)) {
                if (callee.owner() == type && !(callee.member instanceof Field)) {
                    add(type, callee);
                }
            }
        }
        while (sought.size() < Math.min(samples.wanted.size(), MOST_WANTED)) {
            Class<?> type = new ArrayList<>(samples.wanted).get(sought.size());
            sought.add(type);
            addMakers(type);
        }
        return listed;
    }

    private void addMakers(Class<?> type) {
        int before = listed.size();

        if (isStandard(type)) {
            for (Maker maker : standardMakers()) {
                if (type.isAssignableFrom(maker.callee.result())) {
                    add(maker.through, maker.callee);
                }
            }
        }
        for (Class<?> near : isStandard(type) ? Set.<Class<?>>of() : neighboursOf(type)) {
            for (Callee callee : Callee.allOf(near)) {
                boolean isOwnMethod = callee.needsReceiver() && type.isAssignableFrom(near);
                if (
                    listed.size() < before + MOST_MAKERS &&
                    callee.owner() == near &&
                    !isOwnMethod &&
                    type.isAssignableFrom(callee.result())
                ) {
                    add(near, callee);
                }
            }
        }
        if (type.isInterface() && canExtend(type) && (Venue.isOwn(type) || !canMake(type))) {
            Message step = new Message().with("do", "new").with("on", Types.export(type, null));
            listed.add(withAbstracts(describe(step, type, new Type[0], type), type));
        }
    }

    private static boolean isStandard(Class<?> type) {
        return type.getModule().isNamed();
    }

    /** A type, the classes of its file, and then those of the files that use it. */
    private Set<Class<?>> neighboursOf(Class<?> type) {
        Set<Class<?>> near = new LinkedHashSet<>(List.of(type));
        Build build = venue.session.build();
        String path = build.pathOf(type.getName());

        if (path != null) {
            near.addAll(venue.classesOf(path));
            boolean needsOthers =
                Modifier.isAbstract(type.getModifiers()) ||
                Callee.allOf(type)
                    .stream()
                    .noneMatch(
                        it ->
                            !it.needsReceiver() && it.result() == type && it.isVisible(samples.home)
                    );
            List<String> users = needsOthers ? build.usersOf(path) : List.of();
            users
                .stream()
                .filter(user -> !venue.session.isTestCode(user))
                .limit(MOST_USERS)
                .forEach(user -> near.addAll(venue.classesOf(user)));
        }
        return near;
    }

    private boolean canExtend(Class<?> type) {
        List<Method> open = StandIns.openMethodsOf(type);
        return (
            !type.isSealed() &&
            !type.isEnum() &&
            open.size() <= MOST_OPEN_METHODS &&
            (type.isInterface() || Venue.isOwn(type)) &&
            open.stream().allMatch(method -> Types.isVisible(method.getReturnType(), samples.home))
        );
    }

    private void add(Class<?> through, Callee callee) {
        boolean isOpen = callee.constructs() && Modifier.isAbstract(through.getModifiers());
        boolean isEnumsOwn = through.isEnum() && callee.name().equals("values");

        if (
            !Types.isVisible(through, samples.home) ||
            !callee.isVisible(samples.home) ||
            isEnumsOwn ||
            (isOpen && !canExtend(through)) ||
            !seen.add(new Maker(through, callee))
        ) {
            return;
        }
        Message callable = describe(
            callee.step(through),
            callee.result(),
            callee.genericParameters(),
            callee.owner()
        );

        if (callee.needsReceiver()) {
            addReceiver(callable, through);
        }
        if (!(callee.member instanceof Field)) {
            String name = callee.constructs() ? "<init>" : callee.name();
            MethodType signature = MethodType.methodType(
                callee.constructs() ? void.class : callee.result(),
                callee.parameters
            );
            callable.with(
                "probe",
                venue
                    .outlineOf(callee.owner())
                    .probes()
                    .get(name + signature.toMethodDescriptorString())
            );
        }
        listed.add(isOpen ? withAbstracts(callable, through) : callable);
    }

    private void addReceiver(Message callable, Class<?> type) {
        callable.with("owner", Types.nameOf(type));
        samples.wanted.add(type);
    }

    private Message describe(Message step, Class<?> result, Type[] parameters, Class<?> owner) {
        List<Message> described = new ArrayList<>();
        for (Type parameter : parameters) {
            described.add(new Message().with("samples", samples.of(parameter, owner)));
        }
        Set<Class<?>> gives = Types.lineage(result);
        gives.remove(Object.class);
        return new Message()
            .with("step", step)
            .with("called", result.getSimpleName())
            .with("gives", Types.namesOf(gives))
            .with("parameters", described);
    }

    /** An override's head is erased, and its result must fit that. */
    private static Type resultOf(Method method) {
        Type generic = method.getGenericReturnType();
        return generic instanceof ParameterizedType ? generic : method.getReturnType();
    }

    private Message withAbstracts(Message callable, Class<?> type) {
        Message abstracts = new Message();
        for (Method method : StandIns.openMethodsOf(type)) {
            abstracts.with(
                StandIns.headOf(method),
                method.getReturnType() == void.class
                    ? List.of(Values.of("void"))
                    : samples.of(resultOf(method), Object.class)
            );
        }
        callable.object("step").with("with", new Message());
        return callable.with("abstracts", abstracts);
    }
}
