package darn;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** One run of the compiler. It also compiles any source that its inputs turn out to need. */
final class Compilation implements TaskListener {

    /** An error. `file` is null if it is in none of ours; `position` counts characters. */
    record Problem(MemoryFile file, int position, String code, String message) {}

    record Span(int start, int end) {}

    /** What it is for. All but the first see lean text; see Switched.lean(). */
    enum Goal {
        CLASSES,
        ERRORS,
        TYPES,
    }

    final List<Problem> problems = new ArrayList<>();
    final MemoryFiles files;
    final JavacTask task;

    /** Of each source file that was compiled, in the order of parsing. */
    final Map<MemoryFile, Usage> usages = new LinkedHashMap<>();

    /** Where the outermost methods are, by the path of their source. Only for switched text. */
    final Map<String, List<Span>> methods = new HashMap<>();

    private final boolean switched;
    private final Runnable progress;

    /** `workspace` lists a package, and `progress` is called as each class is done. */
    Compilation(
        Javac javac,
        List<MemoryFile> inputs,
        Function<String, List<MemoryFile>> workspace,
        boolean switched,
        Goal goal,
        Runnable progress
    ) {
        this.switched = switched;
        this.progress = progress;
        files = javac.files(workspace);
        inputs.forEach(files::register);
        task = javac.task(files, inputs, switched, goal, this::report);
        task.setLocale(Locale.ROOT);
    }

    /** Returns whether it succeeded. */
    boolean run() {
        task.addTaskListener(this);
        return Javac.deeply(task::call) && problems.isEmpty();
    }

    /** Finds the problems, and generates nothing. The trees that it returns have their types. */
    Iterable<? extends CompilationUnitTree> analyse() {
        return Javac.deeply(() -> {
            Iterable<? extends CompilationUnitTree> units = task.parse();
            for (CompilationUnitTree unit : units) {
                methods.put(files.unwrap(unit.getSourceFile()).origin, methodsOf(unit));
            }
            task.analyze();
            return units;
        });
    }

    private void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
            // Most errors in switched text only rule a candidate out, and are never read.
            String message =
                switched && !problems.isEmpty()
                    ? diagnostic.getCode()
                    : diagnostic.getMessage(Locale.ROOT);
            problems.add(
                new Problem(
                    files.unwrap(diagnostic.getSource()),
                    (int) diagnostic.getPosition(),
                    diagnostic.getCode(),
                    message
                )
            );
        }
    }

    @Override
    public void finished(TaskEvent event) {
        MemoryFile file = files.unwrap(event.getSourceFile());
        if (file == null) {
            return;
        }
        if (event.getKind() == TaskEvent.Kind.PARSE) {
            usages.put(file, new Usage(Trees.instance(task), task.getElements()));
            if (switched) {
                methods.put(file.origin, methodsOf(event.getCompilationUnit()));
            }
        } else if (event.getKind() == TaskEvent.Kind.ANALYZE && problems.isEmpty()) {
            analysed(usages.get(file), event.getCompilationUnit(), event.getTypeElement());
            progress.run();
        }
    }

    private List<Span> methodsOf(CompilationUnitTree unit) {
        SourcePositions positions = Trees.instance(task).getSourcePositions();
        List<Span> spans = new ArrayList<>();
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitMethod(MethodTree method, Void unused) {
                spans.add(
                    new Span(
                        (int) positions.getStartPosition(unit, method),
                        (int) positions.getEndPosition(unit, method)
                    )
                );
                return null;
            }
        }.scan(unit, null);
        return spans;
    }

    /** Now, because the compiler rewrites and drops a class's tree as it generates code. */
    private void analysed(Usage usage, CompilationUnitTree unit, TypeElement type) {
        Tree tree = type == null ? null : Trees.instance(task).getTree(type);
        if (tree != null) {
            TreePath top = new TreePath(unit);
            for (Tree imported : unit.getImports()) {
                usage.scan(new TreePath(top, imported), null);
            }
            usage.scan(new TreePath(top, tree), null);
            usage.sign(type);
        }
    }
}
