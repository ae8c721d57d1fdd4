package darn;

/** One of a `screen` request's trials, and its place among them. */
record Trial(int index, Message members) {
    String file() {
        return members.text("file");
    }

    String test() {
        return members.text("test");
    }

    /** Whether the original code fails it. */
    boolean fails() {
        return members.flag("fails");
    }
}
