package darn.weaving;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes the class that Weaver.subclass() describes. */
final class Subclass {

    private static final String FIELD = "results";
    private static final Type RESULTS = Type.getType(Object[].class);

    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    private final String name;

    Subclass(String name) {
        this.name = name;
    }

    byte[] write(Constructor<?> base, List<Method> methods) {
        String parent = Type.getInternalName(base.getDeclaringClass());

        writer.visit(Opcodes.V1_8, Opcodes.ACC_SYNTHETIC, name, null, parent, null);
        writer.visitField(
            Opcodes.ACC_SYNTHETIC | Opcodes.ACC_TRANSIENT,
            FIELD,
            RESULTS.getDescriptor(),
            null,
            null
        );
        addConstructor(parent, Type.getConstructorDescriptor(base));
        for (int i = 0; i < methods.size(); i++) {
            addMethod(methods.get(i), i);
        }
        return writer.toByteArray();
    }

    /** The field is set first, since the parent's constructor may call the methods. */
    private void addConstructor(String parent, String descriptor) {
        Code code = new Code().load(Code.OBJECT, 0).load(RESULTS, 1);
        int local = 2;

        code.field(Opcodes.PUTFIELD, name, FIELD, RESULTS.getDescriptor()).load(Code.OBJECT, 0);
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            code.load(parameter, local);
            local += parameter.getSize();
        }
        code.call(Opcodes.INVOKESPECIAL, parent, "<init>", descriptor).op(Opcodes.RETURN);
        code.writeTo(
            writer.visitMethod(0, "<init>", "(" + RESULTS + descriptor.substring(1), null, null)
        );
    }

    private void addMethod(Method method, int index) {
        Type result = Type.getReturnType(method);
        Code code = new Code();

        if (result.getSize() > 0) {
            code.load(Code.OBJECT, 0).field(Opcodes.GETFIELD, name, FIELD, RESULTS.getDescriptor());
            code.push(index).op(Opcodes.AALOAD).unbox(result);
        }
        code.op(result.getOpcode(Opcodes.IRETURN));
        code.writeTo(
            writer.visitMethod(
                Opcodes.ACC_PUBLIC,
                method.getName(),
                Type.getMethodDescriptor(method),
                null,
                null
            )
        );
    }
}
