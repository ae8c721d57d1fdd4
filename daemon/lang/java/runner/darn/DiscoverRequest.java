package darn;

import java.util.ArrayList;
import java.util.List;

/** `discover`. Detection has chosen the files, and nothing need be compiled to name them. */
final class DiscoverRequest implements Request {

    @Override
    public Message answer(Session session, Message request) {
        List<String> files = new ArrayList<>(session.layout().testFiles());
        files.addAll(session.build().sources().added());
        return new Message().with("files", files);
    }
}
