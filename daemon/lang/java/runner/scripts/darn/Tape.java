package darn;

import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns what tapped tests do into steps. The public methods are what they call; see weaving/Taps. */
public final class Tape {

    private static final int MOST_CALLS = 4000;
    private static final int MOST_FOR_EACH_TEST = 300;

    /** Of one callee in one test, so that what follows a long loop is seen too. */
    private static final int MOST_REPEATS = 16;

    private static volatile Tape inserted;

    /** A member, and the class through which a test names it. */
    private record Site(Class<?> through, Callee callee) {}

    private record Call(Site site, Message step, BitSet hits, Message sent) {}

    /** Says that no value of a script could stand for an object. */
    private static final class Unknown extends RuntimeException {

        private static final long serialVersionUID = 1;

        Unknown() {
            super(null, null, false, false);
        }
    }

    private final Session session;
    private final Loader loader;
    private final Map<String, Optional<Site>> sites = new HashMap<>();
    private final Map<String, Integer> repeats = new HashMap<>();

    /** The value that stands for each object that a step gave, or a static field held. */
    private final Map<Object, Message> known = new IdentityHashMap<>();

    private final List<Message> calls = new ArrayList<>();
    private Call open;
    private String test = "";
    private int limit = MOST_FOR_EACH_TEST;

    Tape(Session session, Loader loader) {
        this.session = session;
        this.loader = loader;
    }

    static void insert(Tape tape) {
        inserted = tape;
    }

    synchronized List<Message> calls() {
        begin("");
        return calls;
    }

    synchronized void begin(String name) {
        abandon();
        test = name;
        limit = Math.min(calls.size() + MOST_FOR_EACH_TEST, MOST_CALLS);
        repeats.clear();
    }

    /** `site` is a class's binary name, a member's name and its descriptor. Gives after() a token. */
    public static Object before(String site, Object[] operands) {
        Tape tape = inserted;
        return tape != null ? tape.start(site, operands) : null;
    }

    public static void after(Object result, Object token) {
        Tape tape = inserted;
        if (tape != null && token != null) {
            tape.finish((Call) token, result);
        }
    }

    /** The last call has thrown, or else has called back into the test. */
    private void abandon() {
        if (open != null) {
            open.hits.or(Probes.take());
            if (open.site.callee.member instanceof Executable) {
                add(open).with("threw", true);
            }
            open = null;
        }
    }

    private synchronized Call start(String name, Object[] operands) {
        abandon();
        if (calls.size() >= limit || repeats.merge(name, 1, Integer::sum) > MOST_REPEATS) {
            return null;
        }
        Site site = sites.computeIfAbsent(name, this::resolve).orElse(null);
        try {
            Message step = site != null ? stepOf(site, operands) : null;
            Probes.take();
            open = step != null ? new Call(site, step, new BitSet(), new Message()) : null;
        } catch (RuntimeException unknown) {
            open = null;
        }
        return open;
    }

    private synchronized void finish(Call call, Object result) {
        Callee callee = call.site.callee;
        boolean isObject = !Describer.isScalar(result);

        if (open != call) {
            abandon();
        }
        open = null;
        call.hits.or(Probes.take());
        if (callee.member instanceof Field && !callee.needsReceiver()) {
            if (isObject) {
                known.putIfAbsent(result, Types.export(call.site.through, callee.name()));
            }
        } else if (isObject || callee.needsReceiver() || Venue.isOwn(callee.owner())) {
            Message sent = add(call).with("threw", false);
            sent.with(
                "inert",
                call.step.text("do").equals("get") ||
                    (!isObject && callee.result() != void.class && Observer.isGetter(callee))
            );
            if (isObject) {
                known.putIfAbsent(result, Values.ofStep((int) sent.number("index")));
            }
        }
    }

    private Message add(Call call) {
        if (!call.sent.has("index")) {
            call.sent.with("index", calls.size()).with("step", call.step).with("test", test);
            calls.add(call.sent);
        }
        return call.sent.with("hits", Probes.encode(call.hits));
    }

    private Optional<Site> resolve(String site) {
        String[] words = site.split(" ");
        try {
            Class<?> through = loader.loadClass(words[0]);
            List<String> types = words[2].startsWith("(")
                ? Types.namesOf(
                      MethodType.fromMethodDescriptorString(words[2], loader).parameterList()
                  )
                : null;
            Callee callee = Callee.find(through, words[1].equals("<init>") ? "" : words[1], types);

            callee = callee != null ? callee : Callee.find(Object.class, words[1], types);
            if (
                callee == null ||
                isOfTests(callee.owner()) ||
                callee.name().matches("getClass|wait|notify.*")
            ) {
                return Optional.empty();
            }
            return Optional.of(new Site(isOfTests(through) ? callee.owner() : through, callee));
        } catch (ClassNotFoundException | TypeNotPresentException | LinkageError absent) {
            return Optional.empty();
        }
    }

    private boolean isOfTests(Class<?> type) {
        String path = session.build().pathOf(type.getName());
        return path != null && session.isTestCode(path);
    }

    private Message stepOf(Site site, Object[] operands) {
        Callee callee = site.callee;
        Message step = callee.step(site.through);
        int first = callee.needsReceiver() ? 1 : 0;
        boolean sets = callee.member instanceof Field && operands.length > first;
        Type[] types = sets ? new Type[] { callee.genericResult() } : callee.genericParameters();
        List<Object> arguments = new ArrayList<>();

        if (callee.needsReceiver()) {
            step.with(
                "on",
                operands[0] instanceof Enum
                    ? new Arguments().describe(operands[0], Object.class)
                    : valueOf(operands[0])
            );
        }
        for (int i = first; i < operands.length; i++) {
            arguments.add(new Arguments().of(operands[i], types[i - first]));
        }
        return step.with("do", sets ? "set" : null).with("args", arguments);
    }

    private Message valueOf(Object object) {
        if (!known.containsKey(object)) {
            throw new Unknown();
        }
        return known.get(object);
    }

    /** Plain data is spelled out where it can be, so that the daemon can vary it. */
    private final class Arguments extends Describer {

        Object of(Object value, Type type) {
            Class<?> raw = Types.erase(type);
            Message step = known.get(value);
            // What the project itself has made, it may be the only one to make right.
            boolean isProduct =
                Values.is(step, "step") &&
                !calls
                    .get((int) step.number("index"))
                    .text("hits")
                    .isEmpty();

            if (
                isProduct ||
                (step != null && !raw.isInterface() && !raw.isArray() && raw != Object.class)
            ) {
                return step;
            }
            try {
                Object described = describe(value, raw);
                return Values.is(described, "map")
                    ? ((Message) described).with("type", Samples.argumentsOfMap(type))
                    : value instanceof ArrayList
                      ? Values.of("growing", described)
                      : described;
            } catch (Unknown large) {
                return valueOf(value);
            }
        }

        @Override
        Object text(String text) {
            return isSound(text) ? text : valueOf(text);
        }

        @Override
        Object other(Object value, Class<?> seen) {
            return valueOf(value);
        }

        @Override
        Object describe(Object value, Class<?> seen) {
            Class<?> type =
                value instanceof Enum<?> constant
                    ? constant.getDeclaringClass()
                    : value instanceof Class<?> named
                      ? named
                      : Object.class;
            return isOfTests(type) ? valueOf(value) : super.describe(value, seen);
        }

        @Override
        Object rest(List<?> items) {
            throw new Unknown();
        }

        @Override
        boolean sorts() {
            return false;
        }
    }
}
