package darn;

import edu.mit.csail.sdg.ast.Command;
import edu.mit.csail.sdg.ast.Decl;
import edu.mit.csail.sdg.ast.Expr;
import edu.mit.csail.sdg.ast.ExprHasName;
import edu.mit.csail.sdg.ast.ExprLet;
import edu.mit.csail.sdg.ast.ExprQt;
import edu.mit.csail.sdg.ast.ExprUnary;
import edu.mit.csail.sdg.ast.ExprVar;
import edu.mit.csail.sdg.ast.Func;
import java.util.ArrayList;
import java.util.List;

/**
 * What an instance must satisfy beside the facts. Its outer existential variables are taken off as
 * witnesses, whose values are part of each instance.
 */
final class Goal {

    record Witness(ExprVar variable, Expr bound) {}

    /** Null for a guard. */
    final Command command;

    /** The predicate that a guard is about; null if it is about the facts. */
    final Func subject;

    final List<Witness> witnesses = new ArrayList<>();
    final Expr body;

    Goal(Command command, Func subject, Expr formula) {
        this.command = command;
        this.subject = subject;
        body = strip(formula, false);
    }

    private Expr strip(Expr formula, boolean negated) {
        Expr bare = formula.deNOP();
        if (bare instanceof ExprUnary not && not.op == ExprUnary.Op.NOT) {
            return strip(not.sub, !negated);
        }
        if (
            bare instanceof ExprQt binder &&
            (negated
                ? binder.op == ExprQt.Op.ALL || binder.op == ExprQt.Op.NO
                : binder.op == ExprQt.Op.SOME) &&
            binder.desugar() instanceof ExprQt plain
        ) {
            for (Decl decl : plain.decls) {
                boolean scalar = decl.expr.mult == 0 && decl.expr.type().arity() == 1;
                for (ExprHasName name : decl.names) {
                    witnesses.add(
                        new Witness((ExprVar) name, scalar ? decl.expr.oneOf() : decl.expr)
                    );
                }
            }
            return strip(plain.sub, plain.op == ExprQt.Op.ALL);
        }
        return negated ? formula.not() : formula;
    }

    /** No variable of a model can have this name, so the skolem that ends in it is the witness. */
    static String label(int witness) {
        return "$" + witness + "$";
    }

    Expr formula() {
        Expr formula = body;
        for (int i = witnesses.size() - 1; i >= 0; i--) {
            Witness witness = witnesses.get(i);
            ExprVar alias = ExprVar.make(null, label(i), witness.variable.type());
            formula = ExprLet.make(null, witness.variable, alias, formula).forSome(
                new Decl(null, null, null, null, List.of(alias), witness.bound)
            );
        }
        return formula;
    }
}
