package darn;

/** How one run of a test ended. `thrown` is null if it passed. */
record Result(Throwable thrown, boolean looped, long fuel) {
    /** For a test that has just ended, by the framework's account with `reported`. */
    static Result of(Throwable reported, Session session) {
        Error exit = Exit.take();
        Throwable thrown = Fuel.ranDry() ? Fuel.EXHAUSTED : exit != null ? exit : reported;
        boolean late = thrown != null && Failure.isTimeout(thrown);

        if (late) {
            session.noteTimeout();
        }
        // With probes it may only be that they slowed the test, which a plain run will tell.
        boolean looped =
            Fuel.ranDry() || thrown instanceof OutOfMemoryError || (late && Fuel.spent() == 0);
        return new Result(thrown, looped, Fuel.spent());
    }

    boolean passed() {
        return thrown == null;
    }
}
