package darn;

import edu.mit.csail.sdg.alloy4.Util;
import edu.mit.csail.sdg.ast.Command;
import edu.mit.csail.sdg.ast.CommandScope;
import edu.mit.csail.sdg.ast.Decl;
import edu.mit.csail.sdg.ast.Expr;
import edu.mit.csail.sdg.ast.ExprHasName;
import edu.mit.csail.sdg.ast.ExprList;
import edu.mit.csail.sdg.ast.Func;
import edu.mit.csail.sdg.ast.Sig;
import edu.mit.csail.sdg.ast.Type;
import edu.mit.csail.sdg.parser.CompModule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Answers `describe`. */
final class Description {

    private final Model model;
    private final Path root;
    private final Trees trees;
    private final List<Message> relations = new ArrayList<>();
    private final List<Message> paragraphs = new ArrayList<>();
    private final List<Object> axioms = new ArrayList<>();

    Description(Model model, Path root) {
        this.model = model;
        this.root = root;
        trees = new Trees(model);
    }

    Message message() {
        int count = 0;
        for (Expr relation : model.relations.values()) {
            trees.number(relation, count++);
        }
        model.relations.forEach(this::addRelation);

        List<Func> funcs = new ArrayList<>();
        List<String> opens = new ArrayList<>();
        for (CompModule module : model.module.getAllReachableModules()) {
            module.getAllFunc().forEach(funcs::add);
            Path file = Path.of(module.pos().filename);
            if (module != model.module && !file.startsWith(Util.jarPrefix())) {
                opens.add((file.startsWith(root) ? root.relativize(file) : file).toString());
            }
        }
        funcs.forEach(trees::numberFunc);
        funcs.forEach(this::addFunc);
        for (CompModule module : model.module.getAllReachableModules()) {
            module.getAllFacts().forEach(fact -> addParagraph("fact", fact.a, List.of(), fact.b));
        }
        model.module.getAllReachableSigs().forEach(this::addConstraints);

        List<Message> goals = new ArrayList<>();
        model.goals.forEach(goal -> goals.add(goal(goal, goals.size())));
        return new Message()
            .with("schema", schema())
            .with("relations", relations)
            .with("paragraphs", paragraphs)
            .with("axioms", axioms)
            .with("goals", goals)
            .with("variables", trees.variables)
            .with("opens", opens);
    }

    /** All about the signatures that bears on a verdict and is in no tree. */
    private String schema() {
        StringBuilder schema = new StringBuilder();
        for (Sig sig : model.module.getAllReachableSigs()) {
            Sig parent = sig instanceof Sig.PrimSig prim ? prim.parent : null;
            schema
                .append(sig)
                .append('<')
                .append(parent)
                .append(sig.isVariable != null ? "' " : " ");
            sig.getFields().forEach(field ->
                schema.append(field.label).append(field.isVariable != null ? "' " : " ")
            );
        }
        model.goals
            .stream()
            .limit(1)
            .filter(goal -> goal.command != null)
            .forEach(goal -> schema.append(goal.command.additionalExactScopes));
        return schema.toString();
    }

    private static Sig.PrimSig topOf(Sig.PrimSig sig) {
        return sig.parent == null || sig.parent == Sig.UNIV ? sig : topOf(sig.parent);
    }

    /** For each column, the top-level signatures that it may hold; -1 stands for all. */
    private List<List<Integer>> columns(Type type) {
        List<List<Integer>> columns = new ArrayList<>();
        for (int column = 0; column < type.arity(); column++) {
            List<Integer> tops = new ArrayList<>();
            for (Type.ProductType product : type) {
                Sig top = topOf(product.get(column));
                tops.add(top == Sig.UNIV || top == Sig.NONE ? -1 : trees.numberOf(top));
            }
            columns.add(tops);
        }
        return columns;
    }

    private Message newRelation(String kind, String label, String name, Expr relation) {
        Message message = new Message().with("kind", kind).with("label", label).with("name", name);
        relations.add(message);
        return message.with("columns", columns(relation.type()));
    }

    private void addRelation(String label, Expr relation) {
        Sig sig = relation instanceof Sig.Field field ? field.sig : (Sig) relation;
        Message message;
        if (relation instanceof Sig.Field field) {
            message = newRelation("field", label, field.label, field).with(
                "parent",
                trees.numberOf(sig)
            );
            message.with("variable", field.isVariable != null);
        } else {
            boolean subset = sig instanceof Sig.SubsetSig;
            message = newRelation(subset ? "subset" : "sig", label, Util.tailThis(label), sig);
            message.with("variable", sig.isVariable != null).with("one", sig.isOne != null);
            if (sig instanceof Sig.PrimSig prim && !sig.isTopLevel()) {
                message.with("parent", trees.numberOf(prim.parent));
            }
        }
        boolean foreign = sig.isPrivate != null && !model.owns(sig.pos);
        message.with("hidden", sig.builtin || sig.isMeta != null || foreign);
    }

    private Message addParagraph(String kind, String name, List<Decl> decls, Expr body) {
        List<Object> parameters = new ArrayList<>();
        decls.forEach(decl -> parameters.add(trees.declare(decl)));
        Message paragraph = new Message().with("kind", kind).with("name", Util.tailThis(name));
        paragraphs.add(paragraph);
        return paragraph
            .with("parameters", parameters)
            .with("at", trees.position(body.span()))
            .with("body", trees.of(body));
    }

    private void addFunc(Func func) {
        boolean foreign = func.isPrivate != null && !model.owns(func.pos);
        addParagraph(func.isPred ? "pred" : "fun", func.label, func.decls, func.getBody())
            .with("hidden", foreign || Model.isAnonymous(func))
            .with("preface", model.owns(func.pos) ? null : model.prefaceOf(func.pos));
    }

    private void addConstraints(Sig sig) {
        if (sig.builtin) {
            return;
        }
        for (Expr fact : sig.getFacts()) {
            addParagraph("appended", sig.label, List.of(sig.decl), fact).with(
                "sig",
                trees.numberOf(sig)
            );
        }
        List<Expr> implied = new ArrayList<>();
        addImplied(sig, implied);
        sig.getFieldDecls().forEach(decl -> addImplied(sig, decl, implied));
        implied.forEach(axiom -> axioms.add(trees.of(axiom)));
    }

    private static Expr union(Iterable<? extends Sig> sigs) {
        Expr union = null;
        for (Sig sig : sigs) {
            union = union == null ? sig : union.plus(sig);
        }
        return union;
    }

    private static void addImplied(Sig sig, List<Expr> implied) {
        if (sig.isOne != null || sig.isLone != null) {
            implied.add(sig.lone());
        }
        if (sig.isOne != null || sig.isSome != null) {
            implied.add(sig.some());
        }
        if (sig instanceof Sig.SubsetSig subset) {
            implied.add(
                subset.exact ? sig.equal(union(subset.parents)) : sig.in(union(subset.parents))
            );
        } else if (sig.isAbstract != null && !((Sig.PrimSig) sig).children().isEmpty()) {
            implied.add(sig.in(union(((Sig.PrimSig) sig).children())));
        }
    }

    private static void addImplied(Sig sig, Decl decl, List<Expr> implied) {
        Expr self = sig.decl.get();
        Decl other = sig.oneOf("that");
        for (ExprHasName field : decl.names) {
            Expr domain = field;
            while (domain.type().arity() > 1) {
                domain = domain.join(Sig.UNIV);
            }
            implied.add(domain.in(sig));
            implied.add(self.join(field).in(decl.expr).forAll(sig.decl));
            if (decl.disjoint2 != null) {
                Expr apart = self.join(field).intersect(other.get().join(field)).no();
                implied.add(self.equal(other.get()).or(apart).forAll(sig.decl, other));
            }
        }
        if (decl.disjoint != null && decl.names.size() > 1) {
            implied.add(ExprList.makeDISJOINT(null, null, decl.names));
        }
    }

    private Message goal(Goal goal, int number) {
        List<Object> bounds = new ArrayList<>();
        for (Goal.Witness witness : goal.witnesses) {
            trees.number(witness.variable(), relations.size());
            newRelation(
                "witness",
                Goal.label(bounds.size()),
                witness.variable().label,
                witness.variable()
            ).with("parent", number);
            bounds.add(trees.of(witness.variable().in(witness.bound())));
        }

        Message message = new Message().with("bounds", bounds).with("body", trees.of(goal.body));
        Command command = goal.command;
        if (command == null) {
            return message.with("subject", trees.numberOfFunc(goal.subject));
        }
        return message
            .with("name", command.label)
            .with("check", command.check)
            .with("satisfiable", command.expects < 0 ? !command.check : command.expects > 0)
            .with("at", trees.position(command.pos))
            .with("scope", scope(command))
            .with("bitwidth", command.bitwidth < 0 ? 4 : command.bitwidth)
            .with("rooms", rooms(command));
    }

    private static String scope(Command command) {
        String text = command.toString();
        int start = text.lastIndexOf(" for ");
        int end = text.lastIndexOf(" expect ");
        return start < 0 ? "" : text.substring(start + 1, end > start ? end : text.length());
    }

    /** How many atoms each top-level signature may hold, where that is all that the scope says. */
    private Message rooms(Command command) {
        Message rooms = new Message();
        for (Sig sig : model.module.getAllReachableSigs()) {
            if (sig.builtin || !sig.isTopLevel()) {
                continue;
            }
            int room = Solver.overall(command);
            boolean free = true;
            for (CommandScope scope : command.scope) {
                room = scope.sig == sig ? scope.endingScope : room;
                free &=
                    !scope.sig.isSameOrDescendentOf(sig) || (scope.sig == sig && !scope.isExact);
            }
            for (Sig exact : command.additionalExactScopes) {
                free &= !exact.isSameOrDescendentOf(sig);
            }
            rooms.with(sig.label, free && room > 0 ? room : null);
        }
        return rooms;
    }
}
