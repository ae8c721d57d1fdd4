package darn;

import edu.mit.csail.sdg.alloy4.Err;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The Alloy runner: lends the daemon the Analyzer's parser and solver. See proto/alloy.md. */
public final class AlloyMain {

    private final Path root = Path.of(System.getenv("DARN_ROOT"));
    private final Channel channel;
    private final Timer timer;
    private Model model;

    private AlloyMain(Channel channel) {
        this.channel = channel;
        timer = new Timer(channel);
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Channel channel = new Channel();
        AlloyMain main = new AlloyMain(channel);

        for (Message request = channel.receive(); request != null; request = channel.receive()) {
            try {
                channel.send(main.answer(request).with("event", "done"));
            } catch (Err error) {
                channel.send(main.refuse(error).event());
            } catch (StackOverflowError error) {
                channel.send(Refusal.broken("the model is nested too deeply", List.of()).event());
            } catch (LinkageError error) {
                channel.send(
                    Refusal.missing(
                        "the jar is not the Alloy Analyzer 6.2 (" +
                            error +
                            "); point `[alloy] jar` or ALLOY_JAR at one that is"
                    ).event()
                );
            }
        }
    }

    private Message answer(Message request) {
        String op = request.text("op");
        if (op.equals("start")) {
            return new Message();
        }

        // Only a description follows a save, after which the opened modules may have changed.
        Path file = root.resolve(request.text("file"));
        if (op.equals("describe") || model == null || !model.isOf(file, request.text("text"))) {
            model = null;
            model = new Model(file, request.text("text"));
        }
        if (op.equals("describe")) {
            return new Description(model, root).message();
        }
        return timer.limit(request.number("limit"), () -> new Solver(model, request).solve());
    }

    private Refusal refuse(Err error) {
        Path file = Path.of(error.pos.filename);
        Message frame = new Message().with("line", error.pos.y).with("column", error.pos.x);
        return Refusal.broken(
            error.msg.strip(),
            file.startsWith(root)
                ? List.of(frame.with("file", root.relativize(file).toString()))
                : List.of()
        );
    }
}
