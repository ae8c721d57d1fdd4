package darn;

/** The tank that probes draw on. Threads may race on it, which only makes the count less exact. */
final class Fuel {

    /** What a probe throws. It has no stack trace, which would cost more than most tests. */
    static final class Exhausted extends Error {

        private static final long serialVersionUID = 1;

        Exhausted() {
            super("did not finish: it seems to loop without end", null, false, false);
        }
    }

    static final Exhausted EXHAUSTED = new Exhausted();

    private static final long UNLIMITED = Long.MAX_VALUE / 2;
    private static final long SIP = 1 << 16;

    static long left = UNLIMITED;

    private static long filled = UNLIMITED;
    private static long graceEnd;
    private static volatile boolean dry;

    private Fuel() {}

    /** An `amount` of 0 is no limit. For the first `graceMs`, there is more whenever it runs out. */
    static void fill(long amount, long graceMs) {
        filled = amount > 0 ? amount : UNLIMITED;
        left = filled;
        graceEnd = System.nanoTime() + graceMs * 1_000_000;
        dry = false;
    }

    static void runDry() {
        if (dry || System.nanoTime() - graceEnd >= 0) {
            dry = true;
            throw EXHAUSTED;
        }
        filled += SIP;
        left += SIP;
    }

    /** From another thread: has the next probe throw. */
    static void drain() {
        dry = true;
        filled -= left;
        left = 0;
    }

    static boolean ranDry() {
        return dry;
    }

    static long spent() {
        return Math.min(filled - left, Integer.MAX_VALUE);
    }
}
