package darn;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Makes System.exit() fail the test that calls it, and not end the runner. */
final class Exit {

    private static final int POOL_COUNT = 8;
    private static final byte UTF8 = 1;
    private static final byte LONG = 5;
    private static final byte DOUBLE = 6;
    private static final byte CLASS = 7;
    private static final byte METHOD = 10;

    /** The size of each kind of constant after its tag; see section 4.4 of the JVM's specification. */
    private static final int[] SIZES = {
        0,
        2,
        0,
        4,
        4,
        8,
        8,
        2,
        2,
        4,
        4,
        4,
        4,
        0,
        0,
        3,
        2,
        4,
        4,
        2,
        2,
    };

    private static volatile Error attempted;

    private Exit() {}

    /** A test that expects the call may have set a security manager to catch it. */
    @SuppressWarnings("removal")
    static void attempt(int status) {
        SecurityManager manager = System.getSecurityManager();
        if (manager != null) {
            manager.checkExit(status);
        }
        attempted = new Error("called System.exit(" + status + ")");
        throw attempted;
    }

    /** The error of any call since the last time, even if the code caught it; or null. */
    static Error take() {
        Error taken = attempted;
        attempted = null;
        return taken;
    }

    /** A class file whose references to System.exit() lead to Hooks.exit(). */
    static byte[] divert(byte[] classFile) {
        ByteBuffer file = ByteBuffer.wrap(classFile);
        int count = file.getChar(POOL_COUNT);
        int[] offsets = new int[count];
        int end = POOL_COUNT + 2;

        for (int i = 1; i < count; i++) {
            byte tag = classFile[end++];
            offsets[i] = end;
            end += SIZES[tag] + (tag == UTF8 ? file.getChar(end) : 0);
            i += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        for (int at : offsets) {
            if (
                at > 0 &&
                classFile[at - 1] == METHOD &&
                isNamed(file, offsets, file.getChar(at + 2), "exit") &&
                isNamed(file, offsets, file.getChar(at), "java/lang/System")
            ) {
                return withHooks(classFile, count, end)
                    .putChar(at, (char) (count + 1))
                    .array();
            }
        }
        return classFile;
    }

    /** A class, and a name with a type, both start with the index of their name. */
    private static boolean isNamed(ByteBuffer file, int[] offsets, int index, String name) {
        int text = offsets[file.getChar(offsets[index])] + 2;
        return (
            file.getChar(text - 2) == name.length() &&
            Arrays.equals(
                file.array(),
                text,
                text + name.length(),
                name.getBytes(StandardCharsets.US_ASCII),
                0,
                name.length()
            )
        );
    }

    /** With two more constants: the name of Hooks, and then the class. */
    private static ByteBuffer withHooks(byte[] classFile, int count, int poolEnd) {
        byte[] name = Hooks.class.getName().replace('.', '/').getBytes(StandardCharsets.US_ASCII);
        return ByteBuffer.allocate(classFile.length + name.length + 6)
            .put(classFile, 0, poolEnd)
            .put(UTF8)
            .putChar((char) name.length)
            .put(name)
            .put(CLASS)
            .putChar((char) count)
            .put(classFile, poolEnd, classFile.length - poolEnd)
            .putChar(POOL_COUNT, (char) (count + 2));
    }
}
