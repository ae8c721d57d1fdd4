package darn;

import edu.mit.csail.sdg.alloy4.A4Reporter;
import edu.mit.csail.sdg.alloy4.Util;
import edu.mit.csail.sdg.ast.Command;
import edu.mit.csail.sdg.ast.CommandScope;
import edu.mit.csail.sdg.ast.ExprVar;
import edu.mit.csail.sdg.ast.Func;
import edu.mit.csail.sdg.ast.Sig;
import edu.mit.csail.sdg.translator.A4Options;
import edu.mit.csail.sdg.translator.A4Solution;
import edu.mit.csail.sdg.translator.A4Tuple;
import edu.mit.csail.sdg.translator.A4TupleSet;
import edu.mit.csail.sdg.translator.TranslateAlloyToKodkod;
import java.util.ArrayList;
import java.util.List;

/** Answers `solve`. */
final class Solver {

    private static final int DEFAULT_SCOPE = 3;

    private final Model model;
    private final Message request;
    private final Goal goal;

    Solver(Model model, Message request) {
        this.model = model;
        this.request = request;
        goal = model.goals.get((int) request.number("goal"));
    }

    /** The scope of the top-level signatures that a command does not name; negative for none. */
    static int overall(Command command) {
        return command.overall < 0 && command.scope.isEmpty() ? DEFAULT_SCOPE : command.overall;
    }

    private static Command enlarge(Command command) {
        List<CommandScope> scopes = new ArrayList<>();
        for (CommandScope scope : command.scope) {
            Sig sig = scope.sig;
            boolean fixed = sig.isOne != null || sig.isLone != null || sig.builtin;
            scopes.add(fixed ? scope : new CommandScope(sig, scope.isExact, scope.endingScope + 1));
        }
        int overall = overall(command);
        return new Command(
            command.pos,
            command.nameExpr,
            command.label,
            command.check,
            overall < 0 ? overall : overall + 1,
            command.bitwidth,
            command.maxseq,
            command.minprefix,
            command.maxprefix,
            command.expects,
            scopes,
            command.additionalExactScopes,
            command.commandKeyword,
            command.formula,
            command.parent
        );
    }

    Message solve() {
        Command command = model.goals.get((int) request.number("scope")).command;
        if (command != goal.command || !goal.witnesses.isEmpty()) {
            command = command.change(model.module.getAllReachableFacts().and(goal.formula()));
        }
        A4Solution solution = TranslateAlloyToKodkod.execute_command(
            A4Reporter.NOP,
            model.module.getAllReachableSigs(),
            request.flag("larger") ? enlarge(command) : command,
            new A4Options()
        );
        return new Message().with("instance", solution.satisfiable() ? instance(solution) : null);
    }

    private Message instance(A4Solution solution) {
        boolean temporal = solution.getMaxTrace() > 0;
        List<Message> states = new ArrayList<>();
        for (int state = 0; state < (temporal ? solution.getTraceLength() : 1); state++) {
            states.add(state(solution, state));
        }
        return new Message()
            .with("states", states)
            .with("loop", temporal ? solution.getLoopState() : null)
            .with("values", request.flag("evaluate") ? evaluate(solution) : null);
    }

    private Message state(A4Solution solution, int state) {
        Message values = new Message();
        model.relations.forEach((label, relation) -> {
            if (relation != Sig.SIGINT) {
                values.with(label, tuples(solution.eval(relation, state)));
            }
        });
        for (ExprVar skolem : solution.getAllSkolems()) {
            for (int i = 0; i < goal.witnesses.size(); i++) {
                if (skolem.label.endsWith(Goal.label(i))) {
                    values.with(Goal.label(i), tuples(solution.eval(skolem, state)));
                }
            }
        }
        return values;
    }

    /** The Analyzer's own evaluator, on each predicate that has no parameters. */
    private Message evaluate(A4Solution solution) {
        Message values = new Message();
        for (Func func : model.module.getAllFunc()) {
            if (func.isPred && func.count() == 0) {
                values.with(Util.tail(func.label), solution.eval(func.call()));
            }
        }
        return values;
    }

    private static List<List<String>> tuples(Object value) {
        List<List<String>> tuples = new ArrayList<>();
        for (A4Tuple tuple : (A4TupleSet) value) {
            List<String> atoms = new ArrayList<>();
            for (int column = 0; column < tuple.arity(); column++) {
                atoms.add(tuple.atom(column));
            }
            tuples.add(atoms);
        }
        return tuples;
    }
}
