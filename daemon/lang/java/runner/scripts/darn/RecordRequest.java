package darn;

import java.util.HashSet;

/** `record`: runs tests whose own code is tapped, and reports the calls that they make. */
final class RecordRequest implements Request {

    /** A test that runs longer has made its interesting calls by then. */
    private static final long FUEL = 3_000_000;
    private static final long MOST_MS = 1000;

    @Override
    public Message answer(Session session, Message request) {
        session.build().focus(new Lenses());
        session.build().update();

        Loader loader = new Loader(session.build(), (unit, classFile) ->
            session.isTestCode(unit.path) ? Weaver.ASM.tap(classFile) : classFile
        );
        Tape tape = new Tape(session, loader);

        try {
            Tape.insert(tape);
            Fuel.fill(0, 0);
            new Stage(session, loader).run(
                request.text("file"),
                new HashSet<>(request.texts("tests")),
                new Hearing(session, tape)
            );
        } catch (Refusal refusal) {
            throw refusal;
        } catch (Throwable thrown) {
            // A verdict has told why the file does not load, and what came before still counts.
        } finally {
            Tape.insert(null);
            session.watchdog().disarm();
            Exit.take();
        }
        session.channel().send(Message.event("calls").with("calls", tape.calls()));
        return new Message();
    }

    private record Hearing(Session session, Tape tape) implements Framework.Listener {
        @Override
        public void declared(String parent, String name) {}

        @Override
        public void begin(String name, long limitMs) {
            session.channel().send(Message.event("begin"));
            tape.begin(name);
            Fuel.fill(FUEL, 0);
            session.watchdog().arm(MOST_MS);
        }

        @Override
        public void end(String name, Throwable thrown, String detail) {
            session.watchdog().disarm();
            Fuel.fill(0, 0);
            tape.begin("");
        }

        @Override
        public void skip(String name) {
            end(name, null, "");
        }
    }
}
