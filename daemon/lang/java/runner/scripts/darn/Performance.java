package darn;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One run of a script, and the account of it. */
final class Performance {

    /** A step that has begun. `callee` is null where it makes up an object of an interface. */
    static final class Act {

        Message step;
        Callee callee;
        Object[] arguments;

        /** The type of its result by the callee's declaration, and as the script goes on to see it. */
        Class<?> declared = void.class;
        Class<?> view = void.class;
        Object result;
    }

    private record Touched(Object object, Class<?> seen) {}

    private final Venue venue;
    private final Values values;
    private final List<Act> acts = new ArrayList<>();

    /** The objects that calls were given, by label. */
    private final Map<String, Touched> touched = new LinkedHashMap<>();

    private int returned;
    private Throwable thrown;

    Performance(Venue venue) {
        this.venue = venue;
        values = new Values(venue.loader, this::use);
    }

    /** How many steps returned. */
    int returned() {
        return returned;
    }

    /** What stopped it, or null. */
    Throwable thrown() {
        return thrown;
    }

    List<Act> acts() {
        return acts;
    }

    Values values() {
        return values;
    }

    /** False if the script names something that is not there, or that does not fit its place. */
    boolean run(List<Message> script) {
        try {
            for (; returned < script.size(); returned++) {
                perform(script.get(returned));
            }
        } catch (InvocationTargetException failed) {
            thrown = failed.getCause();
        } catch (ExceptionInInitializerError failed) {
            thrown = failed;
        } catch (Refusal refusal) {
            throw refusal;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError misfit) {
            return false;
        }
        return true;
    }

    private Object use(int index) {
        Act act = acts.get(index);
        touch(String.valueOf(index), act.result, act.view);
        return act.result;
    }

    private void touch(String label, Object object, Class<?> seen) {
        if (
            !Describer.isScalar(object) &&
            touched
                .values()
                .stream()
                .noneMatch(known -> known.object == object)
        ) {
            touched.put(label, new Touched(object, seen));
        }
    }

    private void perform(Message step) throws ReflectiveOperationException {
        Message on = step.object("on");
        boolean isStatic = !Values.is(on, "step") && !on.flag("field");
        Object receiver = isStatic ? null : values.build(on, Object.class);
        Class<?> type = isStatic ? values.classOf(on) : receiver.getClass();
        boolean sets = step.text("do").equals("set");
        Act act = new Act();

        act.step = step;
        if (!type.isInterface() || !step.has("with")) {
            act.callee = Callee.find(
                type,
                step.text("name"),
                step.has("types") ? step.texts("types") : null
            );
            if (act.callee == null) {
                throw new NoSuchMethodException(step.text("name"));
            }
        }
        act.arguments = argumentsOf(
            step,
            sets
                ? List.of(act.callee.result())
                : act.callee != null
                  ? act.callee.parameters
                  : List.of()
        );
        act.declared = sets ? void.class : step.has("with") ? type : declaredResult(act, on);
        acts.add(act);
        act.result = step.has("with")
            ? venue.standIns.extend(type, act.callee, act.arguments, overridesOf(type, step))
            : act.callee.invoke(receiver, act.arguments);
        act.view = Venue.viewOf(act.result, act.declared);
    }

    /** An override may promise more than the method that the receiver's variable has. */
    private Class<?> declaredResult(Act act, Message on) throws ReflectiveOperationException {
        if (act.callee.needsReceiver()) {
            Class<?> seen = Values.is(on, "step")
                ? acts.get((int) on.number("index")).view
                : values.fieldOf(on).result();
            Callee named = Callee.find(
                seen,
                act.callee.name(),
                act.step.has("types") ? act.step.texts("types") : null
            );
            act.callee = named != null ? named : act.callee;
        }
        return act.callee.result();
    }

    private Object[] argumentsOf(Message step, List<Class<?>> types)
        throws ReflectiveOperationException {
        List<?> given = Values.listOf(step.members().get("args"));
        Object[] arguments = new Object[given.size()];

        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = values.build(given.get(i), types.get(i));
            if (!Values.is(Values.chosen(given.get(i)), "export")) {
                touch(returned + "." + i, arguments[i], types.get(i));
            }
        }
        return arguments;
    }

    private Map<String, Object> overridesOf(Class<?> type, Message step)
        throws ReflectiveOperationException {
        Map<String, Object> results = new HashMap<>();
        for (Method method : StandIns.openMethodsOf(type)) {
            String head = StandIns.headOf(method);
            if (method.getReturnType() != void.class) {
                Object value = step.object("with").members().get(head);
                results.put(head, values.build(value, method.getReturnType()));
            }
        }
        return results;
    }

    /** It runs getters, each with `fuel`, and so comes after all else that is measured. */
    Message account(long fuel) {
        Observer observer = new Observer(fuel);
        Message account = new Message().with("output", World.output());
        Message state = new Message();
        List<Message> steps = new ArrayList<>();

        Fuel.fill(fuel, 0);
        addSerializability(account);
        for (int i = 0; i < returned; i++) {
            steps.add(new Message());
            steps.get(i).members().put("value", resultOf(i, observer));
        }
        touched.forEach((label, it) -> state.with(label, observer.observe(it.object, it.seen)));
        if (thrown != null) {
            account.with("thrown", describeThrown(observer));
        }
        return account.with("steps", steps).with("state", state).with("files", World.undoWrites());
    }

    /** What later steps have done to a result is its state, and no longer what was returned. */
    private Object resultOf(int index, Observer observer) {
        Act act = acts.get(index);

        if (!Describer.isScalar(act.result)) {
            for (int i = 0; i < index; i++) {
                if (acts.get(i).result == act.result) {
                    return Values.ofStep(i);
                }
            }
        }
        return touched.containsKey(String.valueOf(index))
            ? Observer.bare(act.view)
            : observer.observe(act.result, act.view);
    }

    private Message describeThrown(Observer observer) {
        Class<?> type = thrown.getClass();
        while (!Types.isVisible(type, Venue.isOwn(type) ? type.getPackageName() : null)) {
            type = type.getSuperclass();
        }
        Object message = observer.ask(
            Callee.find(Throwable.class, "getMessage", List.of()),
            thrown
        );
        return new Message().with("type", type.getCanonicalName()).with("message", message);
    }

    private void addSerializability(Message account) {
        Message serial = new Message();
        Message reasons = new Message();

        for (int i = 0; i < returned; i++) {
            Object result = acts.get(i).result;
            if (result instanceof Serializable && Venue.isOwn(acts.get(i).view)) {
                String reason = obstacleToWriting(result);
                serial.with(String.valueOf(i), reason == null);
                reasons.with(String.valueOf(i), reason);
            }
        }
        account.with("serial", serial).with("unserializable", reasons);
    }

    /** Null if there is none. */
    static String obstacleToWriting(Object object) {
        try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
            out.writeObject(object);
            return null;
        } catch (NotSerializableException refused) {
            return (
                String.valueOf(refused.getMessage()).replaceAll("\\$\\$Lambda.*", "'s lambda") +
                " is not serializable"
            );
        } catch (IOException | RuntimeException failed) {
            return "writing it throws " + failed.getClass().getSimpleName();
        } catch (Fuel.Exhausted | StackOverflowError | World.Lost large) {
            return null;
        }
    }
}
