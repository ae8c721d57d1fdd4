package darn;

import darn.Compilation.Goal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import javax.tools.JavaFileObject.Kind;

/**
 * The workspace's classes, kept in step with its sources. A file is compiled again when its text
 * changes, or the signature of a file that it uses does.
 */
final class Build {

    private static final long PROGRESS_NANOS = 1_000_000_000;

    private final Channel channel;
    private final Javac javac;
    private final Sources sources;
    private final UnitStore store = new UnitStore();

    /** For the text that each source has now. Null where it is known that there is none. */
    private final Map<Source, Unit> units = new HashMap<>();

    private final Map<String, Unit> byClass = new HashMap<>();
    private final Map<Source, Schemata> schemata = new HashMap<>();
    private final Set<Source> changed = new LinkedHashSet<>();

    /** What the tests need, and what is kept up to date: that too, unless narrow() was called. */
    private final Set<Source> tested = new LinkedHashSet<>();
    private final Set<Source> roots = new LinkedHashSet<>();

    /** The roots and all that they use; empty while that may be out of date. */
    private final Set<Source> checked = new HashSet<>();

    private long progressSent;
    private boolean compiled;

    Build(Layout layout, Javac javac, Channel channel) {
        this.channel = channel;
        this.javac = javac;
        sources = new Sources(layout);
        if (!layout.isNarrowed() || javac.processes()) {
            tested.addAll(sources.all());
        }
        for (String path : layout.testFiles()) {
            tested.add(sources.at(path));
        }
        tested.remove(null);
        roots.addAll(tested);
    }

    Sources sources() {
        return sources;
    }

    /** Whether the compiler has run in this JVM, and so has its own classes loaded. */
    boolean hasCompiled() {
        return compiled;
    }

    /** Takes in that the daemon has written these files. */
    synchronized void forget(List<String> paths) {
        for (String path : paths) {
            Source source = sources.notice(path);
            if (source != null) {
                source.forget();
                schemata.remove(source);
                changed.add(source);
                drop(source);
            }
            if (source != null && sources.at(path) == null) {
                List.of(changed, tested, roots).forEach(set -> set.remove(source));
            }
        }
    }

    private void drop(Source source) {
        Unit old = units.remove(source);
        if (old != null) {
            old.classes.keySet().forEach(name -> byClass.remove(name, old));
        }
        checked.clear();
    }

    /** The files that have switches, with the lenses of this request filled in. */
    synchronized Collection<Schemata> focus(Lenses lenses) {
        for (Source source : changed) {
            String text = source.text();
            if (Schemata.isSwitched(text)) {
                schemata.put(source, new Schemata(source, text));
            }
        }
        changed.clear();
        schemata.forEach((source, switched) -> {
            if (switched.focus(lenses)) {
                drop(source);
            }
        });
        return List.copyOf(schemata.values());
    }

    /** Brings up to date all that the tests need. A Refusal says what does not compile. */
    synchronized void update() {
        sources.added().forEach(path -> tested.add(sources.at(path)));
        if (roots.addAll(tested)) {
            checked.clear();
        }
        settle();
    }

    /** Until the next update(), compiles only what is asked for: the tests may not fit the code. */
    synchronized void narrow() {
        if (!javac.processes() && roots.containsAll(tested)) {
            roots.clear();
        }
    }

    private void settle() {
        while (checked.isEmpty() && !roots.isEmpty()) {
            Set<Source> reached = new HashSet<>();
            Set<Source> stale = findStale(reached);
            if (stale.isEmpty()) {
                checked.addAll(reached);
            } else {
                compile(stale);
            }
        }
    }

    /** The unit with this class, or null. One that only reflection asks for is compiled now. */
    synchronized Unit provider(String binaryName) {
        Unit unit = byClass.get(binaryName);
        require(unit != null ? sources.at(unit.path) : sources.named(binaryName));
        return byClass.get(binaryName);
    }

    /** Up to date; null for null. */
    synchronized Unit require(Source source) {
        if (source != null && !checked.contains(source)) {
            roots.add(source);
            checked.clear();
            settle();
        }
        return units.get(source);
    }

    /** The units of a package and of those below it, up to date. */
    synchronized List<Unit> requireBelow(String name) {
        List<Source> wanted = sources.below(name);
        if (roots.addAll(wanted)) {
            checked.clear();
        }
        return wanted.stream().map(this::require).toList();
    }

    /** The paths of the sources that used this one when they were last compiled. */
    synchronized List<String> usersOf(String path) {
        return sources
            .all()
            .stream()
            .filter(source -> unitOf(source) != null && unitOf(source).uses.containsKey(path))
            .map(Source::path)
            .toList();
    }

    /** The path of the source of a class that has been loaded, or null. */
    synchronized String pathOf(String binaryName) {
        Unit unit = byClass.get(binaryName);
        return unit == null ? null : unit.path;
    }

    /** Null if there is no such source, or it has not been compiled. */
    synchronized Unit unitAt(String path) {
        return units.get(sources.at(path));
    }

    /** What annotation processors wrote at a path. */
    synchronized List<byte[]> resources(String path) {
        List<byte[]> found = new ArrayList<>();
        for (Unit unit : javac.processes() ? units.values() : List.<Unit>of()) {
            if (unit != null && unit.resources.containsKey(path)) {
                found.add(unit.resources.get(path));
            }
        }
        return found;
    }

    private long keyOf(Source source) {
        Digest key = new Digest().add(javac.hash()).add(source.hash());
        return key.add(sources.neighbourhood(source)).value();
    }

    private Unit unitOf(Source source) {
        if (!units.containsKey(source)) {
            put(
                source,
                schemata.containsKey(source) ? null : store.load(source.path(), keyOf(source))
            );
        }
        return units.get(source);
    }

    private void put(Source source, Unit unit) {
        units.put(source, unit);
        if (unit != null) {
            unit.classes.keySet().forEach(name -> byClass.put(name, unit));
        }
    }

    private Set<Source> findStale(Set<Source> reached) {
        Set<Source> stale = new LinkedHashSet<>();
        Deque<Source> open = new ArrayDeque<>(roots);

        reached.addAll(roots);
        while (!open.isEmpty()) {
            Source source = open.pop();
            Unit unit = unitOf(source);
            if (unit == null) {
                stale.add(source);
                continue;
            }
            unit.uses.forEach((path, signature) -> {
                Source used = sources.at(path);
                // Whether one that has yet to be compiled has changed is known in the next round.
                if (used == null || (unitOf(used) != null && unitOf(used).signature != signature)) {
                    stale.add(source);
                }
                if (used != null && reached.add(used)) {
                    open.add(used);
                }
            });
        }
        return stale;
    }

    private MemoryFile sourceFile(String inPackage, Source source, boolean lean) {
        Schemata switched = schemata.get(source);
        Supplier<String> text =
            switched == null
                ? source::text
                : lean
                  ? () -> Switched.lean(switched.text())
                  : switched::text;
        return MemoryFile.ofSource(
            inPackage.isEmpty() ? source.stem() : inPackage + "." + source.stem(),
            source.path(),
            text
        );
    }

    /** A package as the compiler sees it: class files where there are any, and else sources. */
    private List<MemoryFile> list(String name, Collection<Source> inputs) {
        List<MemoryFile> files = new ArrayList<>();
        for (Source source : sources.inPackage(name)) {
            if (!inputs.contains(source) && unitOf(source) == null) {
                files.add(sourceFile(name, source, false));
            }
        }
        int dot = name.isEmpty() ? -1 : name.length();
        byClass.forEach((className, unit) -> {
            if (className.lastIndexOf('.') == dot && className.startsWith(name)) {
                files.add(
                    new MemoryFile(className, Kind.CLASS, unit.path, unit.classes.get(className))
                );
            }
        });
        return files;
    }

    /** A compilation of these sources that has not begun. */
    Compilation prepare(Collection<Source> inputs) {
        return prepare(inputs, Goal.CLASSES);
    }

    synchronized Compilation prepare(Collection<Source> inputs, Goal goal) {
        List<MemoryFile> files = new ArrayList<>();
        boolean switched = false;
        compiled = true;
        for (Source source : inputs) {
            files.add(sourceFile("", source, goal != Goal.CLASSES));
            switched |= schemata.containsKey(source);
        }
        return new Compilation(
            javac,
            files,
            name -> list(name, inputs),
            switched,
            goal,
            this::progress
        );
    }

    /** The daemon gives up on a runner that stays silent. */
    private void progress() {
        if (System.nanoTime() - progressSent > PROGRESS_NANOS) {
            progressSent = System.nanoTime();
            channel.send(Message.event("compiling"));
        }
    }

    /** Cuts out the choices that do not compile, where that is cheaper than failing on them. */
    private void weed(Set<Source> stale) {
        List<Source> switched = stale.stream().filter(schemata::containsKey).toList();
        if (switched.stream().anyMatch(source -> schemata.get(source).isDoubtful())) {
            Compilation compilation = prepare(switched, Goal.ERRORS);
            compilation.analyse();
            switched.forEach(source -> schemata.get(source).mend(compilation));
        }
    }

    private void compile(Set<Source> stale) {
        for (Source source : stale) {
            drop(source);
            put(source, null);
        }
        weed(stale);
        Compilation compilation = prepare(stale);
        while (!compilation.run()) {
            boolean retry = false;
            for (Schemata switched : schemata.values()) {
                retry |= switched.mend(compilation);
            }
            if (!retry && !stale.addAll(Diagnosis.hiddenSources(compilation, sources))) {
                throw Diagnosis.refusal(compilation);
            }
            compilation = prepare(stale);
        }
        for (Schemata switched : schemata.values()) {
            switched.learn(compilation);
        }
        take(new Harvest(compilation, path -> keyOf(sources.at(path))));
    }

    private void take(Harvest harvest) {
        for (Unit unit : harvest.units()) {
            drop(sources.at(unit.path));
            put(sources.at(unit.path), unit);
        }
        for (Unit unit : harvest.units()) {
            harvest.link(unit, byClass);
            if (!schemata.containsKey(sources.at(unit.path))) {
                store.save(unit);
            }
        }
    }
}
