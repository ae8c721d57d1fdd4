package darn;

import java.util.List;

/** `warm`: compiles what is not in the store, loads the frameworks, and exercises the compiler. */
final class WarmRequest implements Request {

    private static final int MOST_LOADED = 3;

    @Override
    public Message answer(Session session, Message request) {
        List<Message> picks = request.objects("files");
        Build build = session.build();

        build.focus(new Lenses());
        build.update();
        for (Message pick : picks.subList(0, Math.min(picks.size(), MOST_LOADED))) {
            Source source = build.sources().at(pick.text("file"));
            if (source != null && !build.hasCompiled()) {
                build.prepare(List.of(source)).run();
            }
            Fuel.fill(0, 0);
            new Stage(session).attempt(pick.text("file"), "", false);
        }
        if (request.flag("scripts")) {
            Rehearsal.run(session);
        }
        return new Message();
    }
}
