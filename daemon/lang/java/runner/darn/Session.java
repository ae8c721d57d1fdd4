package darn;

import java.util.HashSet;
import java.util.Set;

/** What the runner keeps from one request to the next. */
final class Session {

    private final Channel channel;
    private final Layout layout;
    private final Set<String> testFiles;
    private final Globals globals = new Globals();
    private final Watchdog watchdog = new Watchdog();
    private final Javac javac;
    private final Frameworks frameworks;
    private Build build;
    private boolean spent;

    /** It reads no source, since the daemon may still be writing the view. */
    Session(Channel channel, Layout layout) {
        this.channel = channel;
        this.layout = layout;
        testFiles = new HashSet<>(layout.testFiles());
        javac = new Javac(layout);
        frameworks = new Frameworks(javac, layout);
    }

    Channel channel() {
        return channel;
    }

    Layout layout() {
        return layout;
    }

    Build build() {
        if (build == null) {
            build = new Build(layout, javac, channel);
        }
        return build;
    }

    Frameworks frameworks() {
        return frameworks;
    }

    Globals globals() {
        return globals;
    }

    Watchdog watchdog() {
        return watchdog;
    }

    boolean isTestFile(String path) {
        return testFiles.contains(path);
    }

    boolean isTestCode(String path) {
        return isTestFile(path) || layout.isTestCode(path);
    }

    /** A framework has given up on a test whose thread may run on, and spoil later ones. */
    void noteTimeout() {
        spent = true;
    }

    boolean isSpent() {
        return spent;
    }
}
