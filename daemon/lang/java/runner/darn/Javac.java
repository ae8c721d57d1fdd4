package darn;

import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import javax.tools.DiagnosticListener;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The JDK's compiler, set up for the module. Its libraries are opened once. */
final class Javac {

    /** Switches, and a few generated classes, nest far deeper than people's code does. */
    private static final long STACK_BYTES = 256L << 20;

    private static final int OLDEST_RELEASE = 8;
    private static final List<String> OPTIONS = List.of(
        "-g",
        "-nowarn",
        "-Xlint:none",
        "-Xmaxerrs",
        "100000",
        "-implicit:class",
        "-XDshould-stop.ifError=FLOW",
        "-XDstringConcat=inline"
    );

    /** Flow analysis can crash on a switch expression inside a call that has an error. */
    private static final List<String> WITHOUT_FLOW = List.of(
        "-XDshould-stop.ifError=ATTR",
        "-XDshould-stop.ifNoError=ATTR"
    );

    private final Layout layout;
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager libraries;
    private final boolean processes;
    private final long hash;

    Javac(Layout layout) {
        this.layout = layout;
        if (compiler == null) {
            throw Refusal.missing(
                System.getProperty("java.home") +
                    " has no compiler; install a " +
                    "JDK (apt install default-jdk-headless), or set JAVA_HOME"
            );
        }
        libraries = compiler.getStandardFileManager(diagnostic -> {}, Locale.ROOT, null);

        List<Path> classPath = new ArrayList<>(layout.classPath());
        classPath.add(ownJar());
        try {
            libraries.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            processes = findProcessors();
        } catch (IOException e) {
            throw Refusal.broken("cannot read the class path: " + e.getMessage(), List.of());
        }

        Digest digest = new Digest().add(Runtime.version()).add(options(false));
        classPath.addAll(layout.processorPath());
        for (Path path : classPath) {
            String name = layout.relativize(path);
            digest.add(name).add(stampOf(path, !name.startsWith("/")));
        }
        hash = digest.value();
    }

    /**
     * Reproducible builds give every jar one time of modification, but cannot set the time of change.
     * Nor can a view that is a copy, so a jar in the workspace goes by its content.
     */
    private static Object stampOf(Path path, boolean isInView) {
        try {
            if (!isInView) {
                return Files.getAttribute(path, "unix:ctime");
            }
            return Files.isDirectory(path)
                ? Files.getLastModifiedTime(path)
                : new Digest().add(Files.readAllBytes(path)).value();
        } catch (IOException absent) {
            return "";
        }
    }

    /** The daemon puts it first. */
    private static Path ownJar() {
        return Path.of(System.getProperty("java.class.path").split(File.pathSeparator)[0]);
    }

    private boolean findProcessors() throws IOException {
        if (layout.compilerOptions().contains("-proc:none")) {
            return false;
        }
        if (!layout.processorPath().isEmpty()) {
            libraries.setLocationFromPaths(
                StandardLocation.ANNOTATION_PROCESSOR_PATH,
                layout.processorPath()
            );
            return true;
        }
        // The compiler's own index of a jar has only the folders that could be packages.
        String services = "META-INF/services/javax.annotation.processing.Processor";
        return (
            layout.compilerOptions().contains("-processor") ||
            ClassLoader.getSystemResource(services) != null
        );
    }

    /** Whether annotation processors run. They see only the files that a task is given. */
    boolean processes() {
        return processes;
    }

    /** Of all but the sources that bears on what they compile to. */
    long hash() {
        return hash;
    }

    private List<String> options(boolean switched) {
        List<String> options = new ArrayList<>(OPTIONS);
        int own = Runtime.version().feature();
        int release = layout.release() == 0 ? own : Math.max(layout.release(), OLDEST_RELEASE);

        if (release > own) {
            throw Refusal.missing(
                "the project needs Java " +
                    release +
                    ", and " +
                    System.getProperty("java.home") +
                    " is Java " +
                    own +
                    "; install that JDK and set JAVA_HOME to it"
            );
        }
        for (String option : layout.compilerOptions()) {
            // A warning about a probe must not fail the build, nor plug-ins judge it.
            if (!option.matches("-Werror|-Xlint.*|-Xdoclint.*|-Xplugin.*|-J.*|-g:.*")) {
                options.add(option);
            }
        }
        if (options.contains("--enable-preview")) {
            options.addAll(List.of("-source", String.valueOf(own)));
        } else if (release < own && !switched && !options.toString().contains("--add-exports")) {
            options.addAll(
                List.of(layout.limitsApi() ? "--release" : "-source", String.valueOf(release))
            );
        }
        if (!processes) {
            options.add("-proc:none");
        } else if (compiler.isSupportedOption("-proc:full") >= 0) {
            options.add("-proc:full");
        }
        return options;
    }

    MemoryFiles files(Function<String, List<MemoryFile>> workspace) {
        return new MemoryFiles(libraries, workspace);
    }

    /** Text that is `switched` needs switch expressions, whatever release the module is for. */
    JavacTask task(
        MemoryFiles files,
        List<MemoryFile> inputs,
        boolean switched,
        Compilation.Goal goal,
        DiagnosticListener<JavaFileObject> listener
    ) {
        List<String> options = options(switched);

        if (goal == Compilation.Goal.TYPES) {
            options.addAll(WITHOUT_FLOW);
        }
        try {
            return (JavacTask) compiler.getTask(
                Writer.nullWriter(),
                files,
                listener,
                options,
                null,
                inputs
            );
        } catch (IllegalArgumentException e) {
            throw Refusal.broken("javac refuses its options: " + e.getMessage(), List.of());
        }
    }

    /** Does work on a thread whose stack is deep enough for the compiler. */
    static <T> T deeply(Callable<T> work) {
        FutureTask<T> future = new FutureTask<>(work);
        Thread thread = new Thread(null, future, "javac", STACK_BYTES);

        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
        thread.start();
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        } catch (ExecutionException e) {
            throw explain(e.getCause());
        }
    }

    private static Refusal explain(Throwable thrown) {
        Throwable cause = thrown;
        while (!(cause instanceof Refusal) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof OutOfMemoryError) {
            return Refusal.missing(
                "javac ran out of memory; raise `[sandbox] memory` in your " + "own darn.conf"
            );
        }
        return cause instanceof Refusal refusal
            ? refusal
            : Refusal.broken("the compiler failed: " + cause, List.of());
    }
}
