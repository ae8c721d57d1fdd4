package darn;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;

/** The Java runner: answers the daemon's requests, one at a time. See proto/runner.md. */
public final class Main {

    private static final Map<String, Request> REQUESTS = Map.ofEntries(
        Map.entry("discover", new DiscoverRequest()),
        Map.entry("observe", new ObserveRequest()),
        Map.entry("perform", new PerformRequest()),
        Map.entry("record", new RecordRequest()),
        Map.entry("run", new RunRequest()),
        Map.entry("screen", new ScreenRequest()),
        Map.entry("survey", new SurveyRequest()),
        Map.entry("warm", new WarmRequest())
    );

    private final Channel channel;
    private Session session;

    private Main(Channel channel) {
        this.channel = channel;
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        PrintStream log = System.err;
        Main main = new Main(new Channel());

        // Nobody reads what tests print, and a system call for each line would slow screening.
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        try {
            main.serve();
        } catch (RuntimeException | Error bug) {
            bug.printStackTrace(log);
            log.println(bug);
            Runtime.getRuntime().halt(1);
        }
        // Tests may have left threads and shutdown hooks.
        Runtime.getRuntime().halt(0);
    }

    private void serve() throws IOException {
        for (Message request = channel.receive(); request != null; request = channel.receive()) {
            try {
                Message done = answer(request).with("event", "done");
                channel.send(done.with("spent", session.isSpent()));
            } catch (Refusal refusal) {
                channel.send(refusal.event());
            }
        }
    }

    private Message answer(Message request) {
        String op = request.text("op");
        if (op.equals("start")) {
            session = new Session(channel, new Layout(request));
            return new Message();
        }
        if (!REQUESTS.containsKey(op)) {
            throw Refusal.missing("the Java runner has no `" + op + "` request");
        }
        session.build().forget(request.texts("changed"));
        return REQUESTS.get(op).answer(session, request);
    }
}
