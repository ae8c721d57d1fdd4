package darn;

import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what a test threw. */
final class Failure {

    private static final int MOST_FRAMES = 32;
    private static final int MOST_CAUSES = 8;
    private static final int LONGEST_MESSAGE = 8000;

    private static final Pattern COMPARISON = Pattern.compile(
        "expected: ?<(.*)> but was: ?<(.*)>",
        Pattern.DOTALL
    );
    private static final Pattern READ_ONLY = Pattern.compile("^(.*?)(?::| \\() ?Read-only file");
    private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+:\\d{2,5})\\b");

    private final List<Throwable> chain = new ArrayList<>();
    private final Build build;

    Failure(Throwable thrown, Build build) {
        this.build = build;
        for (
            Throwable cause = thrown;
            cause != null && chain.size() < MOST_CAUSES;
            cause = cause.getCause()
        ) {
            if (!(cause instanceof InvocationTargetException) || cause.getCause() == null) {
                chain.add(cause);
            }
        }
    }

    /** JUnit 4 and 5 give up on a test that is past its limit, and leave its thread running. */
    static boolean isTimeout(Throwable thrown) {
        String name = thrown.getClass().getName();
        return (
            name.equals("org.junit.runners.model.TestTimedOutException") ||
            (name.startsWith("org.opentest4j.") && textOf(thrown).contains("timed out after"))
        );
    }

    /** The project's own exceptions may fail at making their message. */
    private static String textOf(Throwable thrown) {
        try {
            String text = thrown.getMessage();
            return text == null ? "" : text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
        } catch (RuntimeException | Error again) {
            return "";
        }
    }

    private static String title(Throwable thrown) {
        String text = textOf(thrown);
        boolean plain =
            thrown instanceof AssertionError ||
            thrown instanceof Fuel.Exhausted ||
            thrown.getClass() == Error.class;
        return text.isEmpty()
            ? thrown.getClass().getName()
            : plain
              ? text
              : thrown.getClass().getName() + ": " + text;
    }

    /** Adds the members that a failure has in a `test` event. */
    void describe(Message event, String detail) {
        String message = title(chain.get(0));
        Throwable root = chain.get(chain.size() - 1);
        Matcher compared = COMPARISON.matcher(message);

        if (compared.find()) {
            event.with("expected", uncompact(compared.group(1), "getExpected"));
            event.with("actual", uncompact(compared.group(2), "getActual"));
        }
        if (root != chain.get(0) && !message.contains(title(root))) {
            message += "\ncaused by " + title(root);
        }
        event.with("message", detail.isEmpty() ? message : detail + ": " + message);
        event.with("frames", frames()).with("denied", denied());
    }

    /** JUnit shortens the strings in its message, and keeps the whole ones. */
    private String uncompact(String shown, String getter) {
        Throwable thrown = chain.get(0);
        try {
            return thrown.getClass().getMethod(getter).invoke(thrown) instanceof String whole
                ? whole
                : shown;
        } catch (ReflectiveOperationException none) {
            return shown;
        }
    }

    private List<Message> frames() {
        List<Message> frames = new ArrayList<>();
        for (int i = chain.size() - 1; i >= 0; i--) {
            List<StackTraceElement> own = ownFrames(chain.get(i));
            // The outermost, which is the test's, matters more than the middle of a recursion.
            if (own.size() > MOST_FRAMES) {
                own.subList(MOST_FRAMES - 1, own.size() - 1).clear();
            }
            for (StackTraceElement frame : own) {
                frames.add(
                    new Message()
                        .with("file", build.pathOf(frame.getClassName()))
                        .with("line", frame.getLineNumber())
                );
            }
        }
        return frames;
    }

    private List<StackTraceElement> ownFrames(Throwable thrown) {
        List<StackTraceElement> own = new ArrayList<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getLineNumber() > 0 && build.pathOf(frame.getClassName()) != null) {
                own.add(frame);
            }
        }
        return own;
    }

    /** The line of the test's own method at which it failed; 0 if that is not known. */
    int line() {
        StackTraceElement[] frames = chain.get(0).getStackTrace();
        for (int i = frames.length - 1; i >= 0; i--) {
            // JUnit 3 tests may wrap the framework's own calls.
            if (
                build.pathOf(frames[i].getClassName()) != null &&
                !frames[i].getMethodName().matches("run(Bare|Test)?|evaluate")
            ) {
                return frames[i].getLineNumber();
            }
        }
        return 0;
    }

    private List<Message> denied() {
        List<Message> denied = new ArrayList<>();
        String address = null;
        for (Throwable thrown : chain) {
            String text = textOf(thrown);
            Matcher readOnly = READ_ONLY.matcher(text);
            Matcher named = ADDRESS.matcher(text);

            address = named.find() ? named.group(1) : address;
            if (readOnly.find()) {
                denied.add(access("write", new File(readOnly.group(1)).getAbsolutePath()));
            } else if (thrown instanceof UnknownHostException) {
                denied.add(access("resolve", text.replaceFirst(":.*", "")));
            } else if (thrown instanceof SocketException && address != null) {
                denied.add(access("connect", address));
            }
        }
        return denied;
    }

    private static Message access(String kind, String target) {
        return new Message().with("kind", kind).with("target", target);
    }
}
