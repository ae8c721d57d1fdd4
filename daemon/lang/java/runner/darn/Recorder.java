package darn;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Runs one file's tests for a verdict. Each is given its own coverage, and that of the set-up. */
final class Recorder implements Framework.Listener {

    /** Compiled code spends the daemon's fuel in milliseconds, and honest tests often need more. */
    private static final long FIRST_GRACE_MS = 1500;
    private static final long LEAST_GRACE_MS = 100;

    private static final int MOST_REPEATED = 8;
    private static final int REPEATS = 10;
    private static final double SLOWEST_REPEATED_MS = 500;

    private final Session session;
    private final Channel channel;
    private final String file;
    private final long fuel;
    private final boolean repeats;
    private final Stage stage;
    private final Set<String> listed = new LinkedHashSet<>();
    private final Set<String> ended = new HashSet<>();
    private final List<Message> failures = new ArrayList<>();
    private final BitSet setUp = new BitSet();
    private long graceMs = FIRST_GRACE_MS;
    private long started;

    Recorder(Session session, Message request, String file) {
        this.session = session;
        this.file = file;
        channel = session.channel();
        fuel = request.number("fuel");
        repeats = request.flag("repeat");
        stage = new Stage(session);
        stage.loader().beWary();
    }

    /** Runs these tests, or with null all. Returns whether none failed. */
    boolean run(Set<String> names) {
        channel.send(event("loading"));
        Probes.take();
        Fuel.fill(fuel, 10 * FIRST_GRACE_MS);
        try {
            listed.addAll(stage.names(file));
            channel.queue(event("listed").with("tests", listed));
            if (names == null || !names.isEmpty()) {
                stage.run(file, names, this);
            }
        } catch (Refusal refusal) {
            throw refusal;
        } catch (Throwable thrown) {
            end("", thrown, "");
        }
        BitSet rest = Probes.take();
        rest.or(Probes.takeInitializing());
        if (ended.isEmpty()) {
            rest.or(setUp);
        }
        channel.queue(
            Message.event("loaded").with("files", List.of(file)).with("hits", Probes.encode(rest))
        );
        for (int i = 0; repeats && i < Math.min(failures.size(), MOST_REPEATED); i++) {
            repeat(failures.get(i));
        }
        return failures.isEmpty();
    }

    private Message event(String name) {
        return Message.event(name).with("file", file);
    }

    @Override
    public void declared(String parent, String name) {
        listed.add(name);
        if (listed.remove(parent)) {
            channel.queue(event("listed").with("tests", listed));
        }
    }

    @Override
    public void begin(String name, long limitMs) {
        channel.send(event("begin").with("test", name).with("limit", limitMs));
        setUp.or(Probes.take());
        Fuel.fill(fuel, graceMs);
        started = System.nanoTime();
    }

    @Override
    public void end(String name, Throwable thrown, String detail) {
        if (!ended.add(name)) {
            return;
        }
        Result result = Result.of(thrown, session);
        double ms = started == 0 ? 0 : (System.nanoTime() - started) / 1e6;
        BitSet hits = Probes.take();
        // A test that never began was stopped by the set-up, as the others will be.
        if (started == 0) {
            setUp.or(hits);
        }
        hits.or(setUp);
        started = 0;
        Fuel.fill(fuel, 10 * FIRST_GRACE_MS);

        Message event = event("test").with("test", name).with("ms", ms).with("fuel", result.fuel());
        event.with("status", result.passed() ? "passed" : result.looped() ? "looped" : "failed");
        event.with("hits", Probes.encode(hits)).with("founding", stage.loader().takeStateful());
        if (!result.passed()) {
            new Failure(result.thrown(), session.build()).describe(event, detail);
            failures.add(event);
            Probes.take();
        }
        // One bug can make every test of a file loop, and the first has shown it.
        graceMs = result.looped() ? Math.max(graceMs / 4, LEAST_GRACE_MS) : graceMs;
        channel.send(event);
    }

    @Override
    public void skip(String name) {
        if (ended.add(name)) {
            setUp.or(Probes.take());
            started = 0;
            channel.queue(event("test").with("test", name).with("status", "skipped"));
        }
    }

    private void repeat(Message failed) {
        String name = failed.text("test");
        if (
            name.isEmpty() ||
            !failed.text("status").equals("failed") ||
            failed.number("ms") > SLOWEST_REPEATED_MS
        ) {
            return;
        }
        int passes = 0;
        int runs = 0;
        do {
            channel.send(Message.event("trying"));
            Fuel.fill(fuel, graceMs);
            passes += new Stage(session).attempt(file, name, false).passed() ? 1 : 0;
        } while (
            ++runs < REPEATS &&
            passes == runs &&
            failed.number("ms") < SLOWEST_REPEATED_MS / REPEATS
        );

        channel.queue(
            event("alone")
                .with("test", name)
                .with("passes", passes)
                .with("failures", runs - passes)
        );
    }
}
