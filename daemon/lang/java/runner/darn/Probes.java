package darn;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.BitSet;

/** Which probes have been hit. */
final class Probes {
    /** For the quick check. A million lines of code need about an eighth of it. */
    static final boolean[] SEEN = new boolean[1 << 23];

    private static BitSet hits = new BitSet();

    private Probes() {}

    static synchronized void mark(int probe) {
        hits.set(probe);
        SEEN[probe] = true;
    }

    /** Those hit since the last call. */
    static synchronized BitSet take() {
        BitSet taken = hits;
        hits = new BitSet(taken.length());
        for (int probe = taken.nextSetBit(0); probe >= 0; probe = taken.nextSetBit(probe + 1)) {
            SEEN[probe] = false;
        }
        return taken;
    }

    /** As the protocol has `hits`. */
    static String encode(BitSet probes) {
        long[] words = probes.toLongArray();
        ByteBuffer pairs = ByteBuffer.allocate(16 * words.length).order(ByteOrder.nativeOrder());
        for (int index = 0; index < 2 * words.length; index++) {
            int bits = (int) (words[index / 2] >>> (index % 2 * Integer.SIZE));
            if (bits != 0) {
                pairs.putInt(index).putInt(bits);
            }
        }
        byte[] bytes = new byte[pairs.flip().limit()];
        pairs.get(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
