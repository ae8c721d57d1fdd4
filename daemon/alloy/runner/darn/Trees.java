package darn;

import edu.mit.csail.sdg.alloy4.Pos;
import edu.mit.csail.sdg.ast.Decl;
import edu.mit.csail.sdg.ast.Expr;
import edu.mit.csail.sdg.ast.ExprBinary;
import edu.mit.csail.sdg.ast.ExprCall;
import edu.mit.csail.sdg.ast.ExprConstant;
import edu.mit.csail.sdg.ast.ExprHasName;
import edu.mit.csail.sdg.ast.ExprITE;
import edu.mit.csail.sdg.ast.ExprLet;
import edu.mit.csail.sdg.ast.ExprList;
import edu.mit.csail.sdg.ast.ExprQt;
import edu.mit.csail.sdg.ast.ExprUnary;
import edu.mit.csail.sdg.ast.ExprVar;
import edu.mit.csail.sdg.ast.Func;
import edu.mit.csail.sdg.ast.Sig;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Spells typed trees as lists: an operator, a position, a value, then the operands. */
final class Trees {

    /** The names of the variables that have been declared, by number. */
    final List<String> variables = new ArrayList<>();

    private final Model model;
    private final Map<Expr, Integer> relations = new IdentityHashMap<>();
    private final Map<Expr, Integer> declared = new IdentityHashMap<>();
    private final Map<Func, Integer> funcs = new IdentityHashMap<>();

    Trees(Model model) {
        this.model = model;
    }

    /** From now on a signature, field or witness is spelled as the relation with this number. */
    void number(Expr relation, int number) {
        relations.put(relation, number);
    }

    int numberOf(Expr relation) {
        return relations.get(relation);
    }

    void numberFunc(Func func) {
        funcs.put(func, funcs.size());
    }

    int numberOfFunc(Func func) {
        return funcs.getOrDefault(func, -1);
    }

    List<Integer> position(Pos pos) {
        return model.owns(pos) ? List.of(pos.y, pos.x, pos.y2, pos.x2) : List.of();
    }

    private List<Object> node(String op, Pos pos, Object value, List<? extends Expr> operands) {
        List<Object> node = new ArrayList<>(List.of(op, position(pos), value));
        operands.forEach(operand -> node.add(of(operand)));
        return node;
    }

    /** Its value is the first variable's number, how many there are, and whether they differ. */
    List<Object> declare(Pos pos, List<? extends ExprHasName> names, boolean disjoint, Expr bound) {
        boolean scalar = bound.deNOP() instanceof ExprUnary unary && unary.op == ExprUnary.Op.ONEOF;
        Object tree = of(scalar ? ((ExprUnary) bound.deNOP()).sub : bound);
        List<Object> node = node(
            "DECL",
            pos,
            List.of(variables.size(), names.size(), disjoint),
            List.of()
        );
        node.add(tree);
        for (ExprHasName name : names) {
            relations.remove(name);
            declared.put(name, variables.size());
            variables.add(name.label);
        }
        return node;
    }

    List<Object> declare(Decl decl) {
        Pos names = decl.get().pos.merge(decl.names.get(decl.names.size() - 1).pos);
        return declare(names.merge(decl.disjoint), decl.names, decl.disjoint != null, decl.expr);
    }

    List<Object> of(Expr expr) {
        return of(expr, null);
    }

    /** A name has the position of its declaration; that of its use is on the NOOP around it. */
    private List<Object> of(Expr expr, Pos use) {
        Pos pos = expr.pos.merge(expr.closingBracket);
        if (expr instanceof ExprUnary unary) {
            return unary(unary);
        } else if (expr instanceof ExprBinary binary) {
            return node(binary.op.name(), pos, 0, List.of(binary.left, binary.right));
        } else if (expr instanceof ExprList list) {
            return node(list.op.name(), pos, 0, list.args);
        } else if (expr instanceof ExprITE choice) {
            return node("ELSE", pos, 0, List.of(choice.cond, choice.left, choice.right));
        } else if (expr instanceof ExprCall call) {
            return node("CALL", pos, funcs.get(call.fun), call.args);
        } else if (expr instanceof ExprConstant constant) {
            boolean isString = constant.op == ExprConstant.Op.STRING;
            return node(
                constant.op.name(),
                use != null ? use : pos,
                isString ? constant.string : constant.num,
                List.of()
            );
        } else if (expr instanceof ExprLet let) {
            List<Object> node = node("LET", let.var.pos, 0, List.of());
            node.add(declare(let.var.pos, List.of(let.var), false, let.expr));
            node.add(of(let.sub));
            return node;
        } else if (expr instanceof ExprQt binder) {
            List<Object> node = node("FOR_" + binder.op.name(), pos, 0, List.of());
            binder.decls.forEach(decl -> node.add(declare(decl)));
            node.add(of(binder.sub));
            return node;
        } else if (relations.containsKey(expr)) {
            return node("RELATION", use, relations.get(expr), List.of());
        } else if (expr instanceof ExprVar) {
            return node("VARIABLE", use, declared.get(expr), List.of());
        }
        return node(expr == Sig.UNIV ? "UNIV" : "EMPTYNESS", use, 0, List.of());
    }

    /** Every integer is a set to the daemon, so only a sum that the author wrote is kept. */
    private List<Object> unary(ExprUnary unary) {
        return switch (unary.op) {
            case NOOP -> of(unary.sub, unary.pos);
            case CAST2INT -> unary.pos.equals(unary.sub.span())
                ? of(unary.sub)
                : node("TOTAL", unary.pos, 0, List.of(unary.sub));
            case CAST2SIGINT -> of(unary.sub);
            default -> node(unary.op.name(), unary.pos, 0, List.of(unary.sub));
        };
    }
}
