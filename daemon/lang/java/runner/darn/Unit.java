package darn;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** What one source file compiled to, and what that rests on. */
final class Unit {

    final String path;

    /** Of the text and the options that it was compiled from. */
    final long key;

    /** By binary name, with any that annotation processors made for it. */
    final Map<String, byte[]> classes = new LinkedHashMap<>();

    /** What annotation processors wrote beside the classes, by path. */
    final Map<String, byte[]> resources = new HashMap<>();

    /** From the path of each source that it uses to the signature which that had. */
    final Map<String, Long> uses = new HashMap<>();

    /** The paths of the sources whose constants the compiler has copied into it. */
    final Set<String> constants = new HashSet<>();

    /** A hash of all that other files can see of it. */
    long signature;

    /** Whether it has a static field that is not a constant. */
    boolean stateful;

    /** The probe that stands for all outside its methods; -1 in a file without probes. */
    int probe = -1;

    Unit(String path, long key) {
        this.path = path;
        this.key = key;
    }
}
