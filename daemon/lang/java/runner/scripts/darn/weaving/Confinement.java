package darn.weaving;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Leads what a method asks of the world around it to darn.World. */
final class Confinement {

    private static final String WORLD = "darn/World";

    /** World has methods of the same names. */
    private static final Set<String> REPLACED = Set.of(
        "java/lang/System.currentTimeMillis()J",
        "java/lang/System.nanoTime()J",
        "java/lang/Math.random()D",
        "java/lang/StrictMath.random()D",
        "java/lang/Thread.sleep(J)V",
        "java/util/UUID.randomUUID()Ljava/util/UUID;",
        "java/util/Calendar.getInstance()Ljava/util/Calendar;"
    );

    /** Each has an overload with one more parameter, which this method of World fills. */
    private static final Map<String, String> SUPPLIED = Map.of(
        "java/util/Random.<init>()V",
        "seed()J",
        "java/util/SplittableRandom.<init>()V",
        "seed()J",
        "java/util/Date.<init>()V",
        "currentTimeMillis()J",
        "java/util/Collections.shuffle(Ljava/util/List;)V",
        "chance()Ljava/util/Random;"
    );
    private static final String CLOCK = "clock()Ljava/time/Clock;";

    /** What may turn on identity hashes, threads, or a clock or chance that is not the World's. */
    private static final Pattern DOUBTFUL = Pattern.compile(
        "java/(time/|security/|lang/(Thread|Runtime)\\.|util/(concurrent/(?!atomic)|stream/" +
            "|\\w*(Map|Set|table|Calendar|Random)\\.)).*|.*\\.(\\w*[hH]ashCode|createTemp\\w+)\\(.*"
    );

    private static final Pattern WRITING = Pattern.compile(
        "java/io/((FileOutputStream|FileWriter|PrintWriter|PrintStream|RandomAccessFile)\\.<init>" +
            "|File\\.(createNewFile|delete|mkdirs?|renameTo))\\(.*|java/nio/(channels/FileChannel" +
            "\\.open|file/Files\\.(copy|create(?!Temp)|delete|move|write|newOutput|newBufferedW)).*"
    );

    private Confinement() {}

    static void apply(MethodNode method) {
        boolean initializes = method.name.equals("<clinit>");

        for (AbstractInsnNode at : method.instructions.toArray()) {
            Code before = new Code();
            if (at instanceof MethodInsnNode call && call.owner.startsWith("java/")) {
                divert(call, before, method.maxLocals);
            } else if (at.getOpcode() == Opcodes.NEWARRAY || at.getOpcode() == Opcodes.ANEWARRAY) {
                // A table's many small arrays would make its method too long.
                if (!initializes) {
                    before.call(WORLD, "allocate", "(I)I");
                }
            } else if (initializes && at.getOpcode() == Opcodes.RETURN) {
                before.call(WORLD, "initialized", "()V");
            }
            method.instructions.insertBefore(at, before.instructions());
        }
        if (initializes) {
            method.instructions.insert(new Code().call(WORLD, "initialize", "()V").instructions());
        }
    }

    private static void divert(MethodInsnNode call, Code before, int freeLocal) {
        String callee = call.owner + "." + call.name + call.desc;
        boolean readsClock = call.owner.startsWith("java/time/") && callee.contains(".now()");
        String supplier = readsClock ? CLOCK : SUPPLIED.get(callee);

        if (REPLACED.contains(callee)) {
            call.owner = WORLD;
        } else if (supplier != null) {
            int open = supplier.indexOf('(');
            before.call(WORLD, supplier.substring(0, open), supplier.substring(open));
            call.desc = call.desc.replace(")", supplier.substring(open + 2) + ")");
        } else if (WRITING.matcher(callee).matches()) {
            Type[] operands = Code.operandsOf(call.getOpcode(), call.desc);
            before.spill(operands, freeLocal).gather(operands, freeLocal);
            before.call(WORLD, "write", "([" + Code.OBJECT + ")V").unspill(operands, freeLocal);
        } else if (callee.startsWith("java/lang/Enum.<init>")) {
            before.call(WORLD, "enumerate", "()V");
        } else if (DOUBTFUL.matcher(callee).matches()) {
            before.call(WORLD, "doubt", "()V");
        }
    }
}
