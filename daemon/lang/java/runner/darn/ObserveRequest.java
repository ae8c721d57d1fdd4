package darn;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** `observe`, which runs nothing: the compiler knows each expression's type, and its members. */
final class ObserveRequest implements Request {

    @Override
    public Message answer(Session session, Message request) {
        List<Message> lenses = request.objects("lenses");
        List<Source> inputs = new ArrayList<>();
        for (Schemata switched : session.build().focus(Lenses.ofQuestions(lenses))) {
            inputs.add(switched.source());
        }
        if (inputs.isEmpty()) {
            return new Message();
        }
        Compilation compilation = session.build().prepare(inputs, Compilation.Goal.TYPES);
        Iterable<? extends CompilationUnitTree> units = compilation.analyse();
        return Javac.deeply(() -> {
            Reader reader = new Reader(compilation, lenses);
            for (CompilationUnitTree unit : units) {
                reader.scan(unit, null);
            }
            return reader.catalogue
                .toMessage()
                .with("values", reader.values)
                .with("places", reader.places);
        });
    }

    /** Finds the calls of Hooks.ask() in attributed trees. */
    private static final class Reader extends TreePathScanner<Void, Void> {

        final List<List<List<Object>>> values = new ArrayList<>();
        final List<Message> places = new ArrayList<>();
        final Catalogue catalogue;

        private final Compilation compilation;
        private final Trees trees;

        Reader(Compilation compilation, List<Message> lenses) {
            JavacTask task = compilation.task;
            this.compilation = compilation;
            trees = Trees.instance(task);
            catalogue = new Catalogue(task.getTypes(), task.getElements());
            for (int lens = 0; lens < lenses.size(); lens++) {
                values.add(new ArrayList<>());
                places.add(new Message());
            }
        }

        @Override
        public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
            if (
                !(call.getMethodSelect() instanceof MemberSelectTree callee) ||
                !callee.getIdentifier().contentEquals("ask") ||
                !callee.getExpression().toString().equals(Hooks.class.getName()) ||
                call.getArguments().size() != 2
            ) {
                return super.visitMethodInvocation(call, unused);
            }
            int lens = (Integer) ((LiteralTree) call.getArguments().get(0)).getValue();
            NewArrayTree asked = (NewArrayTree) call.getArguments().get(1);
            TreePath list = new TreePath(getCurrentPath(), asked);
            TypeElement viewer = viewer();

            describePlace(places.get(lens));
            for (Tree expression : asked.getInitializers()) {
                TypeMirror type = trees.getTypeMirror(new TreePath(list, expression));
                values.get(lens).add(catalogue.answer(compiles(expression) ? type : null, viewer));
            }
            return null;
        }

        /** A field keeps its type even where it may not be used, as in a static method. */
        private boolean compiles(Tree tree) {
            CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
            long start = trees.getSourcePositions().getStartPosition(unit, tree);
            long end = trees.getSourcePositions().getEndPosition(unit, tree);
            MemoryFile file = compilation.files.unwrap(unit.getSourceFile());

            for (Compilation.Problem problem : compilation.problems) {
                if (
                    problem.file() == file &&
                    start <= problem.position() &&
                    problem.position() < end
                ) {
                    return false;
                }
            }
            return true;
        }

        private TypeElement viewer() {
            TreePath path = getCurrentPath();
            while (!(path.getLeaf() instanceof ClassTree)) {
                path = path.getParentPath();
            }
            return (TypeElement) trees.getElement(path);
        }

        /** The classes whose members need no qualifying here, and what `return` must give. */
        private void describePlace(Message place) {
            List<Message> around = new ArrayList<>();
            boolean isStatic = false;
            boolean inFunction = false;

            for (TreePath path = getCurrentPath(); path != null; path = path.getParentPath()) {
                Tree tree = path.getLeaf();
                Element element =
                    tree instanceof ClassTree || tree instanceof MethodTree
                        ? trees.getElement(path)
                        : null;
                if (element instanceof ExecutableElement method && !inFunction) {
                    place.with("returns", catalogue.nameOf(method.getReturnType()));
                } else if (element instanceof TypeElement type) {
                    around.add(
                        new Message()
                            .with("shared", isStatic)
                            .with("members", catalogue.shapeOf(type.asType(), viewer()))
                    );
                }
                inFunction |= tree instanceof MethodTree || tree instanceof LambdaExpressionTree;
                isStatic |= element != null && element.getModifiers().contains(Modifier.STATIC);
            }
            place.with("around", around);
        }
    }
}
