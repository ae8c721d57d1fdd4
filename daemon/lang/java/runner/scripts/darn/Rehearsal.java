package darn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Has the JVM load and compile all that scripts need, and runs none of the project's code. */
final class Rehearsal {

    private static final int FILES = 8;
    private static final int PERFORMANCES = 300;

    private static final String SCRIPT = """
    [{"do": "new", "on": {"is": "export", "module": "java.util", "path": ["ArrayList"]},
      "types": ["java.util/Collection"], "args": [["a", {"is": "double", "of": 0.5}]]},
     {"do": "call", "on": {"is": "step", "index": 0}, "name": "add",
      "types": ["java.lang/Object"],
      "args": [{"is": "array", "type": "int", "of": [{"is": "int", "of": 1}]}]},
     {"do": "new", "on": {"is": "export", "module": "java.util", "path": ["Date"]},
      "types": ["long"], "args": [{"is": "long", "of": 1}]},
     {"do": "call", "on": {"is": "step", "index": 0}, "name": "get", "types": ["int"],
      "args": [{"is": "int", "of": 9}]}]""";

    private Rehearsal() {}

    static void run(Session session) {
        Build build = session.build();
        List<String> paths = build
            .sources()
            .all()
            .stream()
            .map(Source::path)
            .filter(path -> build.unitAt(path) != null && !session.isTestCode(path))
            .limit(FILES)
            .toList();
        Venue venue = Venue.open(session, new Message().with("fresh", true));
        Message request = new Message()
            .with("modules", paths)
            .with("fuel", 1000)
            .with("describe", true);

        // Without test files, nothing has started the compiler.
        if (!paths.isEmpty() && !build.hasCompiled()) {
            build.prepare(List.of(build.sources().at(paths.get(0)))).run();
        }
        Describer.toJson(new SurveyRequest().answer(session, request));
        for (String script : Collections.nCopies(PERFORMANCES, SCRIPT)) {
            World.enter(0);
            Describer.toJson(PerformRequest.take(venue, Json.parse(script), request));
        }
        Performance.obstacleToWriting(new ArrayList<>(List.of("a", 1.0, new int[0])));
        session.globals().restore();
    }
}
