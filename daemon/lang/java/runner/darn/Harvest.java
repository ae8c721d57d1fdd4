package darn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Sorts what a successful compilation wrote into units, one for each of the workspace's files. */
final class Harvest {

    /** What instrumented text ends with, before the number of its file's probe. */
    private static final String PROBE_MARK = "\n//darn:";

    private final Map<String, Unit> units = new LinkedHashMap<>();
    private final Map<Object, Unit> owners = new HashMap<>();
    private final Map<Unit, List<Usage>> usages = new HashMap<>();

    Harvest(Compilation compilation, ToLongFunction<String> keys) {
        compilation.usages.forEach((file, usage) -> {
            if (file.origin != null) {
                Unit unit = new Unit(file.origin, keys.applyAsLong(file.origin));
                unit.probe = probeOf(file);
                units.put(file.origin, unit);
                adopt(unit, file, usage);
            }
        });
        compilation.usages.forEach((file, usage) -> {
            if (file.origin == null) {
                adopt(ownerOf(file.name), file, usage);
            }
        });
        compilation.files.classes.forEach((file, source) -> {
            Unit owner = owners.containsKey(source) ? owners.get(source) : ownerOf(file.name);
            owner.classes.put(file.name, file.bytes());
        });
        for (MemoryFile file : compilation.files.resources) {
            if (file.bytes() != null && file.name.startsWith("META-INF/services/")) {
                shareProviders(file);
            } else if (file.bytes() != null) {
                ownerOf(file.name).resources.put(file.name, file.bytes());
            }
        }
    }

    /** Each line names a class, and comes and goes with that class's source. */
    private void shareProviders(MemoryFile file) {
        new String(file.bytes(), StandardCharsets.UTF_8)
            .lines()
            .collect(Collectors.groupingBy(this::ownerOf, Collectors.joining("\n")))
            .forEach((unit, lines) ->
                unit.resources.put(file.name, lines.getBytes(StandardCharsets.UTF_8))
            );
    }

    Collection<Unit> units() {
        return units.values();
    }

    private void adopt(Unit unit, MemoryFile file, Usage usage) {
        owners.put(file, unit);
        usages.computeIfAbsent(unit, key -> new ArrayList<>()).add(usage);
        unit.signature += usage.signature();
        unit.stateful |= usage.isStateful();
    }

    private static int probeOf(MemoryFile file) {
        try {
            String text = file.getCharContent(true);
            int line = text.lastIndexOf('\n');
            return line >= 0 && text.startsWith(PROBE_MARK, line)
                ? Integer.parseInt(text, line + PROBE_MARK.length(), text.length(), 10)
                : -1;
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /**
     * Javac does not say what an annotation processor made a file for. Processors name their output
     * after the class that it serves, so it goes to the source with the longest name that it holds.
     */
    private Unit ownerOf(String generated) {
        Unit best = units.values().iterator().next();
        int longest = 0;
        for (Unit unit : units.values()) {
            String stem = unit.path.substring(unit.path.lastIndexOf('/') + 1).replace(".java", "");
            if (stem.length() > longest && generated.contains(stem)) {
                best = unit;
                longest = stem.length();
            }
        }
        return best;
    }

    /** Records what a unit uses, given the unit of each of the workspace's classes. */
    void link(Unit unit, Map<String, Unit> byClass) {
        for (Usage usage : usages.get(unit)) {
            for (String name : usage.classes) {
                Unit used = byClass.get(name);
                if (used != null && used != unit) {
                    unit.uses.put(used.path, used.signature);
                    if (usage.constants.contains(name)) {
                        unit.constants.add(used.path);
                    }
                }
            }
        }
    }
}
