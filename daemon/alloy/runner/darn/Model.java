package darn;

import edu.mit.csail.sdg.alloy4.A4Reporter;
import edu.mit.csail.sdg.alloy4.Pos;
import edu.mit.csail.sdg.alloy4.Util;
import edu.mit.csail.sdg.ast.Assert;
import edu.mit.csail.sdg.ast.Command;
import edu.mit.csail.sdg.ast.Expr;
import edu.mit.csail.sdg.ast.ExprBinary;
import edu.mit.csail.sdg.ast.ExprConstant;
import edu.mit.csail.sdg.ast.ExprQt;
import edu.mit.csail.sdg.ast.ExprUnary;
import edu.mit.csail.sdg.ast.ExprVar;
import edu.mit.csail.sdg.ast.Func;
import edu.mit.csail.sdg.ast.Sig;
import edu.mit.csail.sdg.parser.CompModule;
import edu.mit.csail.sdg.parser.CompUtil;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One text of a model, parsed and type-checked, with the goals that can be solved in it. */
final class Model {

    final CompModule module;
    final List<Goal> goals = new ArrayList<>();

    /** Signatures and fields, by the labels that instances give them. */
    final Map<String, Expr> relations = new LinkedHashMap<>();

    private final Path file;
    private final String text;
    private final String filename;
    private final Map<String, String> texts = new HashMap<>(); // which the parser fills in

    Model(Path file, String text) {
        this.file = file;
        this.text = text;
        filename = Util.canon(file.toString());
        texts.put(filename, text);
        module = CompUtil.parseEverything_fromFile(A4Reporter.NOP, texts, filename);
        for (Sig sig : module.getAllReachableSigs()) {
            if (sig != Sig.UNIV && sig != Sig.NONE) {
                relations.put(sig.label, sig);
                sig.getFields().forEach(field ->
                    relations.put(sig.label + " <: " + field.label, field)
                );
            }
        }
        for (Command command : module.getAllCommands()) {
            if (owns(command.pos)) {
                // the Analyzer makes one up for a model that has none
                goals.add(new Goal(command, null, formulaOf(command)));
            }
        }
        addGuards();
    }

    boolean isOf(Path otherFile, String otherText) {
        return file.equals(otherFile) && text.equals(otherText);
    }

    boolean owns(Pos pos) {
        return pos != null && pos.filename.equals(filename);
    }

    /** The text of an opened module between the paragraph before and this one; null in the jar. */
    String prefaceOf(Pos pos) {
        String whole = pos.filename.startsWith(Util.jarPrefix()) ? null : texts.get(pos.filename);
        if (whole == null) {
            return null;
        }
        List<String> lines = new ArrayList<>(whole.lines().limit(pos.y).toList());
        lines.set(pos.y - 1, lines.get(pos.y - 1).substring(0, pos.x - 1));
        String before = String.join("\n", lines);
        return before.substring(before.lastIndexOf("}\n") + 1);
    }

    /** The Analyzer turns the block of a command into a predicate with such a name. */
    static boolean isAnonymous(Func func) {
        return Util.tail(func.label).contains("$");
    }

    private static Expr formulaOf(Command command) {
        if (command.nameExpr.referenced() instanceof Assert assertion) {
            return assertion.expr.not();
        }
        Func func = (Func) command.nameExpr.referenced();
        return isAnonymous(func) ? func.getBody() : invoke(func, false);
    }

    private static Expr invoke(Func func, boolean negated) {
        Expr call = func.call(func.params().toArray(new ExprVar[0]));
        Expr holds = !func.isPred ? call.in(func.returnDecl) : negated ? call.not() : call;
        return func.decls.isEmpty() ? holds : ExprQt.Op.SOME.make(null, null, func.decls, holds);
    }

    /** That a claim of the form `all x | premise implies ...` ever applies. Null for any other. */
    private static Expr premiseOf(Expr claim) {
        Expr bare = claim.deNOP();
        if (bare instanceof ExprBinary rule && rule.op == ExprBinary.Op.IMPLIES) {
            return rule.left;
        }
        if (bare instanceof ExprQt all && all.op == ExprQt.Op.ALL) {
            Expr premise = premiseOf(all.sub);
            return premise == null ? null : ExprQt.Op.SOME.make(null, null, all.decls, premise);
        }
        if (bare instanceof ExprUnary always && always.op == ExprUnary.Op.ALWAYS) {
            Expr premise = premiseOf(always.sub);
            return premise == null ? null : premise.eventually();
        }
        return null;
    }

    /** In a model that changes with time, what matters is whether it is ever so. */
    private Expr ever(Expr formula) {
        boolean varies = relations
            .values()
            .stream()
            .anyMatch(relation ->
                relation instanceof Sig sig
                    ? sig.isVariable != null
                    : ((Sig.Field) relation).isVariable != null
            );
        return varies ? formula.eventually() : formula;
    }

    /** Goals that a vacuous model, check or predicate could not meet. */
    private void addGuards() {
        Expr populated = ExprConstant.TRUE;
        for (Expr relation : relations.values()) {
            populated = owns(relation.pos) ? populated.and(relation.some()) : populated;
        }
        for (Goal goal : List.copyOf(goals)) {
            Expr premise =
                goal.command.check &&
                formulaOf(goal.command).deNOP() instanceof ExprUnary denial &&
                denial.op == ExprUnary.Op.NOT
                    ? premiseOf(denial.sub)
                    : null;
            if (premise != null) {
                goals.add(new Goal(null, null, premise));
            }
        }
        goals.add(new Goal(null, null, ExprConstant.TRUE));
        goals.add(new Goal(null, null, ever(populated)));
        for (Func func : module.getAllFunc()) {
            if (func.isPred && !isAnonymous(func)) {
                goals.add(new Goal(null, func, ever(invoke(func, false))));
                goals.add(new Goal(null, func, ever(invoke(func, true))));
            }
        }
    }
}
