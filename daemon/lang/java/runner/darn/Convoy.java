package darn;

import java.util.Arrays;

/**
 * The variants of one lens that share a run. The leader's value is the one that counts. The others
 * are evaluated beside it, and stay for as long as they agree.
 */
public final class Convoy {

    /** Past this many evaluations in a run, following costs more than running again. */
    private static final int MOST_EVALUATIONS = 300_000;

    private final int[] members;
    private final Thread owner = Thread.currentThread();
    private int count;
    private int evaluations;
    private boolean visiting;

    /** The leader comes first. */
    Convoy(int[] variants) {
        members = variants.clone();
        count = members.length;
    }

    /** The leader, and those that have agreed with it. */
    int[] members() {
        return Arrays.copyOf(members, count);
    }

    synchronized Visit visit() {
        evaluations += count;
        // An expression that reaches its own lens again is not as pure as it looked.
        if (evaluations > MOST_EVALUATIONS || (visiting && Thread.currentThread() == owner)) {
            count = 1;
        }
        visiting = true;
        return new Visit();
    }

    /** One arrival at the lens: a cursor over the members. */
    public final class Visit {

        private int at = -1;
        private boolean value;
        private RuntimeException thrown;
        private long fuel;

        private Visit() {}

        public boolean next() {
            if (at == 0) {
                fuel = Fuel.left;
            } else if (at > 0) {
                Fuel.left = fuel;
            }
            return ++at < count;
        }

        public int variant() {
            return members[at];
        }

        public void tell(boolean result) {
            if (at == 0) {
                value = result;
            } else if (thrown != null || result != value) {
                leave();
            }
        }

        public void threw(RuntimeException exception) {
            if (at == 0) {
                thrown = exception;
            } else if (thrown == null || exception.getClass() != thrown.getClass()) {
                leave();
            }
        }

        private void leave() {
            synchronized (Convoy.this) {
                if (at < count) {
                    members[at] = members[--count];
                    at--;
                }
            }
        }

        public boolean value() {
            visiting = false;
            if (thrown != null) {
                throw thrown;
            }
            return value;
        }
    }
}
