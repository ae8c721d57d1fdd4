import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.data.SessionInfoStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.IRuntime;
import org.jacoco.core.runtime.RuntimeData;
import org.jacoco.core.runtime.SystemPropertiesRuntime;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;

/**
 * Says whether tests compile, pass, and take a branch by JaCoCo's account. It runs in the root of a
 * copy of a project, which it spoils, with the project's libraries on its class path.
 *
 * <p>JaCoCo counts a line's branches and does not say which is which. So each condition is first
 * made to lead to two lines of its own, one for each outcome.
 *
 * <p>Its argument is a file with a claim on each line, and it prints a verdict for each.
 */
public final class Jury {

    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final Set<Tree.Kind> WIDER = Set.of(
        Tree.Kind.CONDITIONAL_AND,
        Tree.Kind.CONDITIONAL_OR,
        Tree.Kind.CONDITIONAL_EXPRESSION
    );
    private static final Path PLAIN = Path.of("plain");
    private static final Path PROBED = Path.of("probed");

    /** A branch, as FILE:LINE:COLUMN:OUTCOME, and a test that is said to take it. */
    private record Claim(
        Path source,
        long line,
        long column,
        String outcome,
        Path testFile,
        String testClass,
        String method
    ) {
        static Claim of(String text) {
            String[] words = text.split("[:\t]");
            return new Claim(
                Path.of(words[0]),
                Long.parseLong(words[1]),
                Long.parseLong(words[2]),
                words[3],
                Path.of(words[4]),
                words[5],
                words[6]
            );
        }

        String mark(String way) {
            return "/*" + line + ":" + column + ":" + way + "*/";
        }
    }

    private Jury() {}

    public static void main(String[] arguments) throws Exception {
        List<Claim> claims = Files.readAllLines(Path.of(arguments[0]))
            .stream()
            .map(Claim::of)
            .toList();
        IRuntime runtime = new SystemPropertiesRuntime();
        RuntimeData data = new RuntimeData();
        PrintStream out = System.out;

        for (Path source : claims.stream().map(Claim::source).distinct().toList()) {
            mark(
                source,
                claims
                    .stream()
                    .filter(claim -> claim.source.equals(source))
                    .toList()
            );
        }
        if (!compile(filesIn(Path.of("src"), ".java"), PLAIN)) {
            throw new IllegalStateException("the project does not compile with its marks");
        }
        for (Path file : filesIn(PLAIN, ".class")) {
            Path copy = PROBED.resolve(PLAIN.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.write(copy, new Instrumenter(runtime).instrument(Files.readAllBytes(file), ""));
        }
        runtime.startup(data);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        for (Claim claim : claims) {
            out.println(judge(claim, data));
        }
        System.exit(0);
    }

    private static List<Path> filesIn(Path folder, String ending) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> path.toString().endsWith(ending)).toList();
        }
    }

    /** Debian's JaCoCo is older than Java 17. */
    private static boolean compile(List<Path> files, Path output) {
        List<String> words = new ArrayList<>(
            List.of(
                "-nowarn",
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-source",
                "11",
                "-target",
                "11",
                "-cp",
                PLAIN + ":" + System.getProperty("java.class.path"),
                "-d",
                output.toString()
            )
        );
        files.forEach(file -> words.add(file.toString()));
        return JAVAC.run(null, null, null, words.toArray(new String[0])) == 0;
    }

    private static void mark(Path source, List<Claim> claims) throws IOException {
        JavacTask task = (JavacTask) JAVAC.getTask(
            null,
            null,
            null,
            List.of("-encoding", "UTF-8"),
            null,
            JAVAC.getStandardFileManager(null, null, null).getJavaFileObjects(source)
        );
        CompilationUnitTree unit = task.parse().iterator().next();
        SourcePositions positions = Trees.instance(task).getSourcePositions();
        Map<Long, Claim> open = new TreeMap<>();
        TreeMap<Long, String> insertions = new TreeMap<>();

        claims.forEach(it ->
            open.put(unit.getLineMap().getStartPosition(it.line) + it.column - 1, it)
        );
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void none) {
                long start = positions.getStartPosition(unit, tree);
                if (
                    tree instanceof ExpressionTree &&
                    !WIDER.contains(tree.getKind()) &&
                    open.containsKey(start)
                ) {
                    Claim claim = open.remove(start);
                    insertions.put(start, "(");
                    insertions.merge(
                        positions.getEndPosition(unit, tree),
                        "\n? Boolean.parseBoolean(\"true\")" +
                            claim.mark("true") +
                            "\n: Boolean.parseBoolean(\"\")" +
                            claim.mark("false") +
                            "\n)",
                        (outer, inner) -> inner + outer
                    );
                }
                return super.scan(tree, none);
            }
        }.scan(unit, null);

        StringBuilder text = new StringBuilder(Files.readString(source));
        insertions.descendingMap().forEach((at, more) -> text.insert(at.intValue(), more));
        Files.writeString(source, text);
    }

    private static String judge(Claim claim, RuntimeData data) throws Exception {
        Path classes = Files.createTempDirectory(Path.of(""), "test");
        ExecutionDataStore store = new ExecutionDataStore();
        CoverageBuilder coverage = new CoverageBuilder();

        if (!compile(List.of(claim.testFile), classes)) {
            return "does not compile";
        }
        data.reset();
        try (
            URLClassLoader loader = new URLClassLoader(new URL[] {
                classes.toUri().toURL(),
                PROBED.toUri().toURL(),
            })
        ) {
            Request test = Request.method(loader.loadClass(claim.testClass), claim.method);
            if (!new JUnitCore().run(test).wasSuccessful()) {
                return "fails";
            }
        }
        data.collect(store, new SessionInfoStore(), false);
        new Analyzer(store, coverage).analyzeAll(PLAIN.toFile());

        List<String> lines = Files.readAllLines(claim.source);
        int line =
            1 +
            lines
                .stream()
                .map(it -> it.contains(claim.mark(claim.outcome)))
                .toList()
                .indexOf(true);
        return coverage
            .getSourceFiles()
            .stream()
            .anyMatch(
                file ->
                    claim.source.endsWith(file.getPackageName() + "/" + file.getName()) &&
                    file.getLine(line).getInstructionCounter().getCoveredCount() > 0
            )
            ? "takes it"
            : "does not take it";
    }
}
