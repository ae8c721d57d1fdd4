package darn;

import java.util.List;

/** Ends a request with an `error` event. */
final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1;

    private final transient Message event;

    private Refusal(String kind, String message, List<Message> frames) {
        super(message);
        event = Message.event("error").with("kind", kind).with("message", message);
        event.with("frames", frames);
    }

    /** A tool or a library is not installed. The message says how to get it. */
    static Refusal missing(String message) {
        return new Refusal("missing", message, List.of());
    }

    static Refusal broken(String message, List<Message> frames) {
        return new Refusal("broken", message, frames);
    }

    Message event() {
        return event;
    }
}
