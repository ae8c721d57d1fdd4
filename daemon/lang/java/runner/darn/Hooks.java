package darn;

/** What instrumented code calls, as java.c spells it. proto/runner.md says what each call does. */
public final class Hooks {

    static final int MOST_SITES = 1 << 16;

    /** The choice in force at each site, and how often each has been reached. */
    static final int[] CHOICES = new int[MOST_SITES];
    static final int[] VISITS = new int[MOST_SITES];

    static Convoy convoy;

    private Hooks() {}

    public static void hit(int probe) {
        if (!Probes.SEEN[probe]) {
            Probes.mark(probe);
        }
        if (--Fuel.left < 0) {
            Fuel.runDry();
        }
    }

    /** Spends fuel and no more. Always false; see Switched. */
    public static boolean burn() {
        if (--Fuel.left < 0) {
            Fuel.runDry();
        }
        return false;
    }

    public static boolean fork(int probe, boolean value) {
        int taken = value ? probe : probe + 1;
        if (!Probes.SEEN[taken]) {
            Probes.mark(taken);
        }
        return value;
    }

    public static int site(int site) {
        VISITS[site]++;
        return CHOICES[site];
    }

    public static boolean chose(int site, int choice) {
        return CHOICES[site] == choice;
    }

    /** Lets an expression stand where only a statement expression may. */
    public static void drop(int value) {}

    /** Lenses replaces each call with code of its own. */
    public static boolean lens(int lens) {
        return false;
    }

    /** Lets a lens's code stand as a statement too. */
    public static boolean give(boolean value) {
        return value;
    }

    public static Convoy.Visit visit() {
        return convoy.visit();
    }

    /** Marks the expressions whose types are wanted. */
    public static void ask(int lens, Object[] expressions) {}

    /** What is thrown in place of a choice that does not compile. */
    public static Error invalid() {
        return new LinkageError("this candidate does not compile");
    }

    /** What Loader makes of each call of System.exit(). */
    public static void exit(int status) {
        Exit.attempt(status);
    }
}
