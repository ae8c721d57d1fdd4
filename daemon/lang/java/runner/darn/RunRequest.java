package darn;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** `run`: runs each file's tests once, on a stage of its own, and reports each with its coverage. */
final class RunRequest implements Request {

    @Override
    public Message answer(Session session, Message request) {
        session.build().focus(new Lenses());
        session.build().update();
        for (Message pick : request.objects("files")) {
            Recorder recorder = new Recorder(session, request, pick.text("file"));
            boolean passed = recorder.run(
                pick.has("tests") ? new HashSet<>(pick.texts("tests")) : null
            );
            if (!passed && request.flag("bail")) {
                break;
            }
        }
        return new Message().with("reads", reads(session));
    }

    /** What the build rests on that may not be among the user's own files. */
    private static List<String> reads(Session session) {
        Layout layout = session.layout();
        List<String> reads = new ArrayList<>();
        for (List<Path> paths : List.of(layout.classPath(), layout.processorPath())) {
            for (Path path : paths) {
                reads.add(layout.relativize(path));
            }
        }
        for (Source source : session.build().sources().all()) {
            if (source.isGenerated()) {
                reads.add(source.path());
            }
        }
        return reads;
    }
}
