package darn;

/** `discover`. Detection has chosen the files, and nothing need be compiled to name them. */
final class DiscoverRequest implements Request {
    @Override
    public Message answer(Session session, Message request) {
        return new Message().with("files", session.layout().testFiles());
    }
}
