package darn;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** `perform`: runs call scripts, and says what each did. */
final class PerformRequest implements Request {

    /** The daemon allows a script 1 s, and with more fuel 4 s. */
    private static final long USUAL_FUEL = 1_000_000;
    private static final long USUAL_MS = 700;
    private static final long PATIENT_MS = 3000;

    /** What the JVM and its library say of a value that the code was not written for. */
    private static final Pattern FAULT = Pattern.compile(
        "(NullPointer|ClassCast|Arithmetic)Exception: (null|Cannot .*|.* cannot be cast .*|/ by zero)" +
            "|(\\w+IndexOutOfBounds|NegativeArraySize|ArrayStore)Exception: .*",
        Pattern.DOTALL
    );

    @Override
    public Message answer(Session session, Message request) {
        Venue venue = Venue.open(session, request);
        List<?> scripts = Values.listOf(request.members().get("scripts"));
        long world = request.number("world");

        compileAhead(venue, scripts, new HashSet<>());
        try {
            for (int i = 0; i < scripts.size(); i++) {
                session.channel().send(Message.event("trying"));
                World.enter(world < 0 ? 0 : (int) world + i + 1);
                session.channel().queue(take(venue, scripts.get(i), request));
                // The hash of an enum's constant, and so its place in a table, lasts for a loading.
                boolean reshuffles = world >= 0 && request.flag("fresh") && World.mayHashEnums();
                venue = World.isSpoilt() || reshuffles ? venue.renew() : venue;
            }
        } finally {
            session.globals().restore();
        }
        return new Message();
    }

    /** So that the compiler's time is not taken for a script's. */
    private static void compileAhead(Venue venue, Object part, Set<Object> seen) {
        if (part instanceof Message value && Values.is(value, "export")) {
            String inPackage = value.text("module");
            String name = (inPackage.isEmpty() ? "" : inPackage + ".") + value.texts("path").get(0);
            if (seen.add(name)) {
                venue.session.build().provider(name);
            }
        } else {
            for (Object inner : part instanceof Message value
                ? value.members().values()
                : Values.listOf(part)) {
                compileAhead(venue, inner, seen);
            }
        }
    }

    static Message take(Venue venue, Object steps, Message request) {
        List<Message> script = new Message().with("steps", steps).objects("steps");
        Performance performance = new Performance(venue);
        Watchdog watchdog = venue.session.watchdog();
        long fuel = request.number("fuel");
        Message take = Message.event("take");

        Probes.take();
        Gauges.take();
        Fuel.fill(fuel, 0);
        watchdog.arm(fuel > USUAL_FUEL ? PATIENT_MS : USUAL_MS);
        try {
            String ending = performance.run(script) ? endingOf(performance.thrown()) : "unfit";
            take.with("ending", ending).with("steps", performance.returned());
            take.with("fuel", Fuel.spent()).with("hits", Probes.encode(Probes.take()));
            take.with("gauges", Gauges.take()).with(
                "entangled",
                Exit.take() != null || World.hasWritten()
            );
            if (!ending.equals("unfit") && !request.flag("blind")) {
                Message account = performance.account(fuel);
                take.with(
                    "digest",
                    Long.toString(new Digest().add(Describer.toJson(account)).value())
                );
                if (request.flag("describe")) {
                    take.with("account", account.with("typing", new Typing(performance).toList()));
                }
            }
            take.with("exact", World.isExact());
        } finally {
            World.undoWrites();
            if (watchdog.disarm()) {
                take.with("ending", "lost");
            }
        }
        List<String> types = new ArrayList<>();
        for (Performance.Act act : performance.acts().subList(0, performance.returned())) {
            types.add(act.result != null ? venue.introduce(act.view) : "");
        }
        return take.with("types", types);
    }

    private static String endingOf(Throwable thrown) {
        if (thrown instanceof Refusal refusal) {
            throw refusal;
        }
        if (World.isLost() || thrown instanceof OutOfMemoryError) {
            return "lost";
        }
        if (Fuel.ranDry() || thrown instanceof StackOverflowError) {
            return "looped";
        }
        if (thrown == null || Venue.isOwn(thrown.getClass())) {
            return thrown == null ? "returned" : "threw";
        }
        String summary = thrown.getClass().getSimpleName() + ": " + thrown.getMessage();
        return thrown instanceof LinkageError || FAULT.matcher(summary).matches()
            ? "faulted"
            : "threw";
    }
}
