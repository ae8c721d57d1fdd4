package darn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Measures how near each tapped comparison came to going the other way. Each operand comes back as
 * the type that the comparison would have promoted it to, or as it was.
 */
public final class Gauges {

    private static final int MOST = 1024;
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;
    private static final double FARTHEST = 0x1p53;

    private static final double[] LEFTS = new double[MOST];
    private static final int[] SIGNS = new int[MOST];

    /** The closest unequal operands; both 0 if there were none. */
    private static final double[][] CLOSEST = new double[2][MOST];

    private static int limit;

    private Gauges() {}

    /** As a take has them, since the last call. */
    static List<List<Number>> take() {
        List<List<Number>> gauges = new ArrayList<>();
        for (int id = 0; id < limit; id++) {
            double left = CLOSEST[0][id];
            double right = CLOSEST[1][id];
            if (SIGNS[id] != 0) {
                gauges.add(
                    left == right
                        ? List.of(id, SIGNS[id], 0)
                        : List.of(id, SIGNS[id], Math.abs(left - right), left, right)
                );
            }
        }
        Arrays.fill(SIGNS, 0, limit, 0);
        Arrays.fill(CLOSEST[0], 0, limit, 0);
        Arrays.fill(CLOSEST[1], 0, limit, 0);
        return gauges;
    }

    public static double left(int id, double value) {
        LEFTS[id] = value;
        return value;
    }

    public static double right(int id, double right) {
        double left = LEFTS[id];
        double least = Math.abs(CLOSEST[0][id] - CLOSEST[1][id]);

        limit = Math.max(limit, id + 1);
        SIGNS[id] |= left == right ? EQUAL : left < right ? LESS : left > right ? GREATER : 0;
        if (
            left != right &&
            Math.abs(left) < FARTHEST &&
            Math.abs(left - right) < (least > 0 ? least : FARTHEST)
        ) {
            CLOSEST[0][id] = left;
            CLOSEST[1][id] = right;
        }
        return right;
    }

    private static double numberIn(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Double
            ? ((Number) value).doubleValue()
            : Double.NaN;
    }

    public static int left(int id, int value) {
        left(id, (double) value);
        return value;
    }

    public static long left(int id, long value) {
        left(id, (double) value);
        return value;
    }

    public static float left(int id, float value) {
        left(id, (double) value);
        return value;
    }

    public static boolean left(int id, boolean value) {
        return value;
    }

    public static <T> T left(int id, T value) {
        left(id, numberIn(value));
        return value;
    }

    public static int right(int id, int value) {
        right(id, (double) value);
        return value;
    }

    public static long right(int id, long value) {
        right(id, (double) value);
        return value;
    }

    public static float right(int id, float value) {
        right(id, (double) value);
        return value;
    }

    public static boolean right(int id, boolean value) {
        return value;
    }

    public static <T> T right(int id, T value) {
        right(id, numberIn(value));
        return value;
    }
}
