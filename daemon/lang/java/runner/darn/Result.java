package darn;

/** How one run of a test ended. `thrown` is null if it passed. */
record Result(Throwable thrown, boolean looped, long fuel) {
    /** For a test that has just ended, by the framework's account with `reported`. */
    static Result of(Throwable reported, Session session) {
        Error exit = Exit.take();
        Throwable thrown = Fuel.ranDry() ? Fuel.EXHAUSTED : exit != null ? exit : reported;

        if (thrown != null && Failure.isTimeout(thrown)) {
            session.noteTimeout();
        }
        return new Result(thrown, Fuel.ranDry() || thrown instanceof OutOfMemoryError, Fuel.spent());
    }

    boolean passed() {
        return thrown == null;
    }
}
