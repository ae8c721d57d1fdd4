package darn;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.BitSet;

/** Which probes have been hit. */
final class Probes {

    /** For the quick check. A million lines of code need about an eighth of it. */
    static final boolean[] SEEN = new boolean[1 << 23];

    /** How many new probes in a row must lie outside an initializer before the stack is let be. */
    private static final int WARINESS = 4;

    private static BitSet hits = new BitSet();
    private static BitSet initializing = new BitSet();
    private static int wariness;

    private Probes() {}

    static synchronized void mark(int probe) {
        if (wariness > 0 && isInInitializer()) {
            wariness = WARINESS;
            initializing.set(probe);
        } else {
            if (wariness-- == WARINESS) {
                rearm(initializing);
            }
            wariness = Math.max(wariness, 0);
            hits.set(probe);
        }
        SEEN[probe] = true;
    }

    /**
     * Says that a static initializer is about to run. It does so once for all of a file's tests, and
     * what it reaches would otherwise cast suspicion from whichever came first.
     */
    static synchronized void expectInitializer() {
        wariness = WARINESS;
    }

    private static boolean isInInitializer() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }

    private static void rearm(BitSet probes) {
        for (int probe = probes.nextSetBit(0); probe >= 0; probe = probes.nextSetBit(probe + 1)) {
            SEEN[probe] = false;
        }
    }

    /** Those that take() has left out since the last call, because initializers hit them. */
    static synchronized BitSet takeInitializing() {
        BitSet taken = initializing;
        initializing = new BitSet();
        wariness = 0;
        rearm(taken);
        return taken;
    }

    /** Those hit since the last call. */
    static synchronized BitSet take() {
        BitSet taken = hits;
        hits = new BitSet(taken.length());
        rearm(taken);
        rearm(initializing);
        return taken;
    }

    /** As the protocol has `hits`. */
    static String encode(BitSet probes) {
        long[] words = probes.toLongArray();
        ByteBuffer pairs = ByteBuffer.allocate(16 * words.length).order(ByteOrder.nativeOrder());
        for (int index = 0; index < 2 * words.length; index++) {
            int bits = (int) (words[index / 2] >>> ((index % 2) * Integer.SIZE));
            if (bits != 0) {
                pairs.putInt(index).putInt(bits);
            }
        }
        byte[] bytes = new byte[pairs.flip().limit()];
        pairs.get(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
