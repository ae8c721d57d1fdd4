package darn;

/** One kind of request. Main's table names them all. */
interface Request {
    /** Sends any events, and returns the members of `done`. It may throw a Refusal. */
    Message answer(Session session, Message request);
}
