package darn;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The world that a script runs in: a clock and chance that repeat, and effects that are noted. The
 * public methods are what confined code calls; see weaving/Confinement.
 */
public final class World {

    /** Ends a script in a way that says nothing about the code. */
    static final class Lost extends Error {

        private static final long serialVersionUID = 1;

        Lost() {
            super(null, null, false, false);
        }
    }

    private static final long EPOCH = 1_715_768_430_400L;

    /** Each field of a date differs from one world to the next. */
    private static final long BETWEEN_WORLDS = ((400 * 24 + 5) * 3600L + 7 * 60 + 11) * 1000 + 13;

    private static final int LONGEST_ARRAY = 1 << 21;
    private static final int MOST_OUTPUT = 20_000;
    private static final int LARGEST_FILE = 1 << 20;
    private static final long INITIALIZER_FUEL = 1L << 32;

    /** The content of what is there but is not read, like a folder. */
    private static final byte[] UNREAD = { 0 };

    private static final Printed OUT = new Printed();
    private static final Printed ERR = new Printed();
    private static final ByteArrayInputStream IN = new ByteArrayInputStream(new byte[0]);

    /** What each file that was written held before; null if there was none. */
    private static final TreeMap<Path, byte[]> WRITTEN = new TreeMap<>();

    private static int number;
    private static long time;
    private static SplittableRandom chance = new SplittableRandom(0);
    private static boolean exact;
    private static boolean lost;
    private static boolean hasEnums;
    private static int initializing;
    private static long fuelBefore;

    private static final class Printed extends ByteArrayOutputStream {

        private final PrintStream stream = new PrintStream(this, false, StandardCharsets.UTF_8);

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            super.write(bytes, start, Math.max(Math.min(length, MOST_OUTPUT - count), 0));
        }

        /** Without the frames of any stack trace, which a refactoring moves. */
        String text() {
            return count == 0
                ? null
                : toString(StandardCharsets.UTF_8).replaceAll("(?m)^\t+(at |\\.\\.\\. ).*\n?", "");
        }
    }

    private World() {}

    /** The workspace is loaded anew. */
    static void forget() {
        hasEnums = false;
    }

    static void enter(int world) {
        number = world;
        time = EPOCH + world * BETWEEN_WORLDS;
        chance = new SplittableRandom(world);
        exact = true;
        lost = false;
        initializing = 0;
        OUT.reset();
        ERR.reset();
        System.setIn(IN);
        System.setOut(OUT.stream);
        System.setErr(ERR.stream);
    }

    static boolean isExact() {
        return exact;
    }

    /** Even if the script has caught what was thrown. */
    static boolean isLost() {
        return lost;
    }

    /** Whether a class's initializer has thrown, and so left it of no use. */
    static boolean isSpoilt() {
        return initializing > 0;
    }

    static boolean mayHashEnums() {
        return hasEnums && !exact;
    }

    static synchronized boolean hasWritten() {
        return !WRITTEN.isEmpty();
    }

    static Message output() {
        return new Message().with("out", OUT.text()).with("err", ERR.text());
    }

    /** Puts the files back as they were, and returns what the script had made of them. */
    static synchronized List<List<Object>> undoWrites() {
        List<List<Object>> changes = new ArrayList<>();

        for (Map.Entry<Path, byte[]> file : WRITTEN.descendingMap().entrySet()) {
            byte[] now = contentOf(file.getKey());
            if (!Arrays.equals(now, file.getValue())) {
                Object content =
                    now == null
                        ? null
                        : now == UNREAD
                          ? Boolean.TRUE
                          : new String(now, StandardCharsets.ISO_8859_1);
                String name = Path.of("").toAbsolutePath().relativize(file.getKey()).toString();
                changes.add(0, Arrays.asList(name, content));
                restore(file.getKey(), file.getValue());
            }
        }
        WRITTEN.clear();
        return changes;
    }

    private static byte[] contentOf(Path path) {
        try {
            return !Files.exists(path)
                ? null
                : Files.isRegularFile(path) && Files.size(path) <= LARGEST_FILE
                  ? Files.readAllBytes(path)
                  : UNREAD;
        } catch (IOException unreadable) {
            return UNREAD;
        }
    }

    private static void restore(Path path, byte[] content) {
        try {
            if (content == null) {
                Files.deleteIfExists(path);
            } else if (content != UNREAD) {
                Files.createDirectories(path.getParent());
                Files.write(path, content);
            }
        } catch (IOException stuck) {
            // The view is private, and the daemon replaces one that a script has left changed.
            exact = false;
        }
    }

    /** These are the operands of a call that may change files. Only the first names one by text. */
    public static synchronized void write(Object[] operands) {
        for (Object operand : operands) {
            if (
                operand instanceof Path ||
                operand instanceof File ||
                (operand instanceof String && operand == operands[0])
            ) {
                note(operand.toString());
            }
        }
    }

    /** With the folders above it that the call might make. */
    private static void note(String name) {
        try {
            Path path = Path.of(name).toAbsolutePath().normalize();
            do {
                if (!WRITTEN.containsKey(path)) {
                    WRITTEN.put(path, contentOf(path));
                }
                path = path.getParent();
            } while (path != null && !Files.exists(path));
        } catch (InvalidPathException refused) {
            // The call will refuse it too.
        }
    }

    /** A generated size can ask for gigabytes, which take longer than thousands of scripts. */
    public static int allocate(int length) {
        if (length > LONGEST_ARRAY && initializing == 0) {
            lost = true;
            throw new Lost();
        }
        return length;
    }

    /** A class is initialized for all scripts, so the first one's fuel must not pay for it. */
    public static void initialize() {
        if (initializing++ == 0) {
            fuelBefore = Fuel.left;
            Fuel.left = INITIALIZER_FUEL;
        }
    }

    public static void initialized() {
        if (initializing > 0 && --initializing == 0) {
            Fuel.left = fuelBefore;
        }
    }

    public static void enumerate() {
        hasEnums = true;
    }

    public static void doubt() {
        exact = false;
    }

    /** It moves on, so that code which waits for it ends. */
    public static long currentTimeMillis() {
        exact = false;
        time += number + 1;
        return time;
    }

    public static long nanoTime() {
        return currentTimeMillis() * 1_000_000;
    }

    public static void sleep(long ms) {
        if (ms < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        time += ms;
    }

    public static Clock clock() {
        return Clock.fixed(Instant.ofEpochMilli(currentTimeMillis()), ZoneId.systemDefault());
    }

    public static Calendar getInstance() {
        Calendar calendar = Calendar.getInstance();
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }

    public static long seed() {
        exact = false;
        return chance.nextLong();
    }

    public static Random chance() {
        return new Random(seed());
    }

    public static double random() {
        return chance().nextDouble();
    }

    public static UUID randomUUID() {
        return UUID.nameUUIDFromBytes(Long.toString(seed()).getBytes(StandardCharsets.US_ASCII));
    }
}
