package darn.weaving;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;

/** A run of instructions under construction. */
final class Code {

    static final Type OBJECT = Type.getType(Object.class);

    /** By Type.getSort(). */
    private static final String[] BOXES = {
        "Void",
        "Boolean",
        "Character",
        "Byte",
        "Short",
        "Integer",
        "Float",
        "Long",
        "Double",
    };

    private final MethodNode out = new MethodNode();

    InsnList instructions() {
        return out.instructions;
    }

    void writeTo(MethodVisitor method) {
        out.instructions.accept(method);
        method.visitMaxs(0, 0);
    }

    Code op(int opcode) {
        out.visitInsn(opcode);
        return this;
    }

    Code push(Object constant) {
        out.visitLdcInsn(constant);
        return this;
    }

    Code load(Type type, int local) {
        out.visitVarInsn(type.getOpcode(Opcodes.ILOAD), local);
        return this;
    }

    Code store(Type type, int local) {
        out.visitVarInsn(type.getOpcode(Opcodes.ISTORE), local);
        return this;
    }

    Code call(int opcode, String owner, String name, String descriptor) {
        out.visitMethodInsn(opcode, owner, name, descriptor, false);
        return this;
    }

    Code call(String owner, String name, String descriptor) {
        return call(Opcodes.INVOKESTATIC, owner, name, descriptor);
    }

    Code field(int opcode, String owner, String name, String descriptor) {
        out.visitFieldInsn(opcode, owner, name, descriptor);
        return this;
    }

    Code box(Type type) {
        if (type.getSort() >= BOXES.length) {
            return this;
        }
        String box = "java/lang/" + BOXES[type.getSort()];
        return call(box, "valueOf", "(" + type + ")L" + box + ";");
    }

    Code unbox(Type type) {
        boolean isPrimitive = type.getSort() < BOXES.length;
        String box = isPrimitive ? "java/lang/" + BOXES[type.getSort()] : type.getInternalName();

        out.visitTypeInsn(Opcodes.CHECKCAST, box);
        return isPrimitive
            ? call(Opcodes.INVOKEVIRTUAL, box, type.getClassName() + "Value", "()" + type)
            : this;
    }

    /** Moves operands from the stack to the locals from `first` on. */
    Code spill(Type[] operands, int first) {
        for (int i = operands.length; i-- > 0; ) {
            store(operands[i], first + 2 * i);
        }
        return this;
    }

    /** Pushes an Object[] of what spill() has moved. */
    Code gather(Type[] operands, int first) {
        push(operands.length);
        out.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT.getInternalName());
        for (int i = 0; i < operands.length; i++) {
            op(Opcodes.DUP)
                .push(i)
                .load(operands[i], first + 2 * i)
                .box(operands[i]);
            op(Opcodes.AASTORE);
        }
        return this;
    }

    Code unspill(Type[] operands, int first) {
        for (int i = 0; i < operands.length; i++) {
            load(operands[i], first + 2 * i);
        }
        return this;
    }

    /** What a call takes from the stack. An object is of no use before its constructor has run. */
    static Type[] operandsOf(int opcode, String descriptor) {
        boolean hasReceiver = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
        return Type.getArgumentTypes(
            hasReceiver ? "(" + OBJECT + descriptor.substring(1) : descriptor
        );
    }
}
