package darn.weaving;

import darn.Weaver;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The Weaver. No rewriting adds a jump, so the stack map frames stay as they are. */
public final class Asm implements Weaver {

    /** The offset of the low byte of a class file's major version. */
    private static final int VERSION = 7;

    public Asm() {}

    /** ASM refuses versions that are later than itself, though their format is the same. */
    private static ClassNode read(byte[] classFile, int flags) {
        byte[] older = classFile.clone();
        ClassNode node = new ClassNode();

        older[VERSION] = Opcodes.V17;
        new ClassReader(older).accept(node, flags);
        return node;
    }

    private static byte[] rewrite(byte[] classFile, Consumer<MethodNode> change) {
        ClassNode node = read(classFile, 0);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);

        node.methods.forEach(change);
        node.accept(writer);
        try {
            byte[] written = writer.toByteArray();
            written[VERSION] = classFile[VERSION];
            return written;
        } catch (MethodTooLargeException full) {
            return classFile;
        }
    }

    @Override
    public byte[] confine(byte[] classFile) {
        return rewrite(classFile, Confinement::apply);
    }

    @Override
    public byte[] tap(byte[] classFile) {
        return rewrite(classFile, Taps::apply);
    }

    @Override
    public byte[] subclass(String name, Constructor<?> base, List<Method> methods) {
        return new Subclass(name.replace('.', '/')).write(base, methods);
    }

    @Override
    public Outline outline(byte[] classFile) {
        Outline outline = new Outline(new HashMap<>(), new LinkedHashSet<>());
        int codeOnly = ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES;

        for (MethodNode method : read(classFile, codeOnly).methods) {
            for (AbstractInsnNode at : method.instructions) {
                if (at.getOpcode() == Opcodes.INSTANCEOF) {
                    outline
                        .tested()
                        .add(Type.getObjectType(((TypeInsnNode) at).desc).getClassName());
                } else if (
                    at instanceof MethodInsnNode call &&
                    call.name.equals("hit") &&
                    call.owner.equals("darn/Hooks")
                ) {
                    outline
                        .probes()
                        .putIfAbsent(method.name + method.desc, constantOf(at.getPrevious()));
                }
            }
        }
        return outline;
    }

    private static int constantOf(AbstractInsnNode push) {
        return push instanceof LdcInsnNode large
            ? (Integer) large.cst
            : push instanceof IntInsnNode small
              ? small.operand
              : push.getOpcode() - Opcodes.ICONST_0;
    }
}
