package darn.weaving;

import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts Tape.before() and Tape.after() around the calls and field accesses of a test's method. */
final class Taps {

    private static final String TAPE = "darn/Tape";

    /** What asserts, mocks or only handles plain values, and what no script should repeat. */
    private static final Pattern IGNORED = Pattern.compile(
        "\\[.*|(darn|junit|org/(junit|hamcrest|assertj|mockito|easymock)|com/google/common/truth" +
            "|java/util/concurrent)/.*|java/io/PrintStream|java/net/.*(Socket|Connection)" +
            "|java/lang/(System|Runtime|Thread|Process.*|String|Math|Integer|Long|Double|Boolean)"
    );

    private Taps() {}

    static void apply(MethodNode method) {
        int unborn = 0;

        for (AbstractInsnNode at : method.instructions.toArray()) {
            if (at.getOpcode() == Opcodes.NEW) {
                unborn++;
            } else if (at instanceof FieldInsnNode field) {
                tapField(method, field);
            } else if (
                at instanceof MethodInsnNode call &&
                (at.getOpcode() != Opcodes.INVOKESPECIAL ||
                    (unborn > 0 && call.name.equals("<init>")))
            ) {
                boolean makes = at.getOpcode() == Opcodes.INVOKESPECIAL;
                unborn -= makes ? 1 : 0;
                surround(
                    method,
                    at,
                    call.owner,
                    call.name + " " + call.desc,
                    Code.operandsOf(at.getOpcode(), call.desc),
                    makes ? Code.OBJECT : Type.getReturnType(call.desc)
                );
            }
        }
    }

    private static void tapField(MethodNode method, FieldInsnNode field) {
        Type type = Type.getType(field.desc);
        String member = field.name + " " + field.desc;

        if (field.getOpcode() == Opcodes.GETSTATIC) {
            surround(method, field, field.owner, member, new Type[0], type);
        } else if (field.getOpcode() == Opcodes.GETFIELD) {
            surround(method, field, field.owner, member, new Type[] { Code.OBJECT }, type);
        } else if (field.getOpcode() == Opcodes.PUTFIELD && !method.name.equals("<init>")) {
            surround(
                method,
                field,
                field.owner,
                member,
                new Type[] { Code.OBJECT, type },
                Type.VOID_TYPE
            );
        }
    }

    private static void surround(
        MethodNode method,
        AbstractInsnNode at,
        String owner,
        String member,
        Type[] operands,
        Type result
    ) {
        if (IGNORED.matcher(owner).matches()) {
            return;
        }
        int token = method.maxLocals;
        Code before = new Code().spill(operands, token + 1);
        Code after = new Code();

        before.push(owner.replace('/', '.') + " " + member).gather(operands, token + 1);
        before.call(TAPE, "before", "(Ljava/lang/String;[" + Code.OBJECT + ")" + Code.OBJECT);
        before.store(Code.OBJECT, token).unspill(operands, token + 1);
        if (result.getSize() == 0) {
            after.op(Opcodes.ACONST_NULL);
        } else {
            after.op(result.getSize() == 1 ? Opcodes.DUP : Opcodes.DUP2).box(result);
        }
        after.load(Code.OBJECT, token).call(TAPE, "after", "(" + Code.OBJECT + Code.OBJECT + ")V");
        method.instructions.insertBefore(at, before.instructions());
        method.instructions.insert(at, after.instructions());
    }
}
