package darn;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares the blocks that each variant reaches on passing trials with the original's. */
final class Paths {

    private static final class Tally {

        final BitSet usual = new BitSet();
        final BitSet taken = new BitSet();
        int changed;
    }

    private final Map<Integer, Tally> tallies = new TreeMap<>();

    /** A variant that `loads` also runs initializers, so only what it misses counts against it. */
    void compare(int[] variants, BitSet usual, BitSet taken, boolean loads) {
        BitSet compared = (BitSet) taken.clone();
        if (loads) {
            compared.and(usual);
        }
        for (int variant : variants) {
            Tally tally = tallies.computeIfAbsent(variant, key -> new Tally());
            tally.usual.or(usual);
            tally.taken.or(taken);
            tally.changed += compared.equals(usual) ? 0 : 1;
        }
    }

    /** As the protocol has `paths`, without the variants that are `out`. */
    List<Message> summarize(BitSet out) {
        List<Message> summary = new ArrayList<>();
        tallies.forEach((variant, tally) -> {
            tally.usual.andNot(tally.taken);
            if (!out.get(variant)) {
                summary.add(
                    new Message()
                        .with("variant", variant)
                        .with("changed", tally.changed)
                        .with("deadens", !tally.usual.isEmpty())
                );
            }
        });
        return summary;
    }
}
