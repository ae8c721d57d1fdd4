package darn;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One `screen` request.
 *
 * <p>Most variants share a stage, since loading costs far more than a test. Two things guard against
 * static state. A site is sticky if the original code's second run differs there from its first,
 * as in an initializer or beside a cache, and its variants get stages of their own. And the original
 * is run every so often: if it has changed, the variants since the last time run again, more warily.
 */
final class Screening {

    private static final int PATIENCE = 50;
    private static final int RUNS_BETWEEN_CONTROLS = 48;
    private static final int MOST_OWN_STAGES = 32;
    private static final long GRACE_MS = 100;

    private final Session session;
    private final List<Message> variants;
    private final BitSet sticky;
    private final Collection<Schemata> schemata;
    private final Paths paths = new Paths();
    private final BitSet reached = new BitSet();

    /** Those that are out of the running, and those that still fail what the original does. */
    private final BitSet out = new BitSet();
    private final BitSet unrepaired = new BitSet();

    /** For vetting, where a variant meets several trials. */
    private final Map<Integer, Stage> ownStages = new HashMap<>();

    private Stage shared;
    private boolean used;
    private int runs;

    /** Of the trial in hand. */
    private Trial trial;
    private Run control;
    private Run second;
    private boolean wary;

    private record Run(Result result, BitSet hits, int line, double ms, boolean late) {
        boolean isLike(Run other) {
            return result.passed()
                ? other.result.passed()
                : !other.result.passed() &&
                      line == other.line &&
                      result.thrown().getClass() == other.result.thrown().getClass();
        }
    }

    Screening(
        Session session,
        List<Message> variants,
        BitSet sticky,
        Collection<Schemata> schemata
    ) {
        this.session = session;
        this.variants = variants;
        this.sticky = sticky;
        this.schemata = schemata;
    }

    Message summary() {
        return new Message()
            .with("runs", runs)
            .with("hits", Probes.encode(reached))
            .with("steady", true)
            .with("paths", paths.summarize(out));
    }

    /** Runs a trial's variants. */
    void hold(Trial next) {
        trial = next;
        wary = false;
        Deque<int[]> convoys = gather();
        if (convoys.isEmpty() || !takeControl()) {
            return;
        }
        List<int[]> unchecked = new ArrayList<>();
        while (!convoys.isEmpty()) {
            int[] convoy = convoys.pop();
            if (!needsOwnStage(convoy[0])) {
                unchecked.add(runShared(convoy, convoys));
            } else {
                runAlone(convoy, convoys);
            }
            if (unchecked.size() >= (wary ? 1 : RUNS_BETWEEN_CONTROLS) || convoys.isEmpty()) {
                check(unchecked, convoys);
            }
        }
    }

    /** Sorts the trial's variants into the sets that could share a run, in the order given. */
    private Deque<int[]> gather() {
        Map<Object, List<Integer>> sets = new LinkedHashMap<>();
        for (int index : trial.members().has("variants")
            ? trial.members().numbers("variants")
            : IntStream.range(0, variants.size()).toArray()) {
            Message variant = variants.get(index);
            if (out.get(index) || (trial.fails() && unrepaired.get(index))) {
                continue;
            }
            if (isInvalid(index)) {
                report(new int[] { index }, "invalid");
            } else {
                Object key = !variant.flag("pure")
                    ? index
                    : List.of(
                          variant.members().get("sites"),
                          variant.flag("patient"),
                          variant.flag("reload")
                      );
                sets.computeIfAbsent(key, any -> new ArrayList<>()).add(index);
            }
        }
        Deque<int[]> convoys = new ArrayDeque<>();
        sets.values().forEach(set ->
            convoys.add(
                set
                    .stream()
                    .mapToInt(index -> index)
                    .toArray()
            )
        );
        return convoys;
    }

    private boolean isInvalid(int index) {
        int[] sites = variants.get(index).numbers("sites");
        for (Schemata file : schemata) {
            for (int i = 0; i < sites.length; i += 2) {
                if (file.isInvalid(sites[i], sites[i + 1]) || file.isInvalidExpression(index)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Runs the original code. False for a trial that it should pass, and does not. */
    private boolean takeControl() {
        if (trial.index() == 0 && trial.fails()) {
            shared = new Stage(session);
            findStickySites();
            return true;
        }
        shared = shared == null ? new Stage(session) : shared;
        control = original();
        if (!trial.fails() && !control.result.passed() && used) {
            shared = new Stage(session);
            used = false;
            control = original();
        }
        second = trial.fails() || !control.result.passed() ? control : original();
        return trial.fails() || second.result.passed();
    }

    private void findStickySites() {
        Arrays.fill(Hooks.VISITS, 0);
        control = original();

        int[] first = Hooks.VISITS.clone();
        Arrays.fill(Hooks.VISITS, 0);
        second = control.result.looped() ? control : original();

        BitSet once = (BitSet) control.hits.clone();
        once.andNot(second.hits);
        boolean repeatable = control.isLike(second);
        for (int site = 0; site < first.length && second != control; site++) {
            int at = site;
            if (
                first[site] > 0 &&
                (!repeatable ||
                    first[site] != Hooks.VISITS[site] ||
                    schemata.stream().anyMatch(file -> file.isNear(at, once)))
            ) {
                sticky.set(site);
            }
        }
    }

    private boolean needsOwnStage(int index) {
        int[] sites = variants.get(index).numbers("sites");
        for (int i = 0; i < sites.length; i += 2) {
            if (sticky.get(sites[i])) {
                return true;
            }
        }
        return variants.get(index).flag("reload") || sites.length == 0;
    }

    /** Runs the original, which the daemon does not time. */
    private Run original() {
        session.channel().send(Message.event("trying").with("trial", trial.index()));
        session.channel().send(Message.event("loading"));
        return run(shared, 0, 0, true);
    }

    private int[] runShared(int[] convoy, Deque<int[]> convoys) {
        used = true;
        return runConvoy(shared, convoy, convoys, false);
    }

    private void runAlone(int[] convoy, Deque<int[]> convoys) {
        boolean keeps = !trial.fails() && convoy.length == 1;
        Stage stage = keeps ? ownStages.get(convoy[0]) : null;
        stage = stage != null ? stage : new Stage(session);
        if (keeps && ownStages.size() < MOST_OWN_STAGES) {
            ownStages.put(convoy[0], stage);
        }
        runConvoy(stage, convoy, convoys, true);
    }

    /** Returns the variants whose outcome is now known, and puts the others back. */
    private int[] runConvoy(Stage stage, int[] members, Deque<int[]> convoys, boolean loads) {
        Message variant = variants.get(members[0]);
        int[] sites = variant.numbers("sites");
        Convoy convoy = new Convoy(members);

        Message trying = Message.event("trying")
            .with("variant", members[0])
            .with("trial", trial.index());
        session.channel().queue(trying);
        // The clock here is the watchdog's. The daemon's is ten times slower after this event.
        session.channel().send(Message.event("loading"));
        runs++;
        Hooks.convoy = convoy;
        for (int i = 0; i < sites.length; i += 2) {
            Hooks.CHOICES[sites[i]] = sites[i + 1];
        }
        Run run;
        try {
            run = run(stage, variant.flag("patient") ? PATIENCE : 1, loads ? 2 : 0, false);
        } finally {
            for (int i = 0; i < sites.length; i += 2) {
                Hooks.CHOICES[sites[i]] = 0;
            }
        }

        int[] settled = convoy.members();
        if (!trial.fails()) {
            paths.compare(settled, second.hits, run.hits, loads);
        }
        report(settled, outcomeOf(run));
        if (settled.length < members.length) {
            BitSet gone = new BitSet();
            Arrays.stream(settled).forEach(gone::set);
            convoys.push(
                Arrays.stream(members)
                    .filter(index -> !gone.get(index))
                    .toArray()
            );
        }
        return settled;
    }

    /** `loading` is how many times the first control's cost it may take on top of the trial's. */
    private Run run(Stage stage, int patience, int loading, boolean isOriginal) {
        Message limits = trial.members();
        long fuel = limits.number("fuel");
        long ms = limits.number("ms");

        if (isOriginal) {
            Fuel.fill(fuel, trial.fails() && control == null ? 2 * ms : ms);
            session.watchdog().arm(20 * ms + 50 * GRACE_MS);
        } else {
            Fuel.fill(patience * fuel + (loading > 0 ? loading * control.result.fuel() : 0), 0);
            session
                .watchdog()
                .arm(Math.min(patience, 3) * 2 * ms + GRACE_MS + (long) (2 * loading * control.ms));
        }
        long started = System.nanoTime();
        Result result = stage.attempt(trial.file(), trial.test(), limits.flag("after"));
        boolean late = session.watchdog().disarm();
        double took = (System.nanoTime() - started) / 1e6;
        BitSet hits = Probes.take();

        reached.or(hits);
        int line =
            result.passed() || !trial.fails()
                ? 0
                : new Failure(result.thrown(), session.build()).line();
        return new Run(result, hits, line, took, late);
    }

    private String outcomeOf(Run run) {
        if (run.result.passed()) {
            return "passed";
        }
        if (run.late || Failure.isTimeout(run.result.thrown())) {
            return "timeout";
        }
        if (run.result.looped()) {
            return "looped";
        }
        return trial.fails() && control.line > 0 && run.line > control.line ? "further" : "failed";
    }

    private void report(int[] settled, String outcome) {
        session
            .channel()
            .queue(
                Message.event("verdict")
                    .with("trial", trial.index())
                    .with("outcome", outcome)
                    .with("variants", Arrays.stream(settled).boxed().toList())
            );
        for (int index : settled) {
            (trial.fails() && !outcome.equals("invalid") ? unrepaired : out).set(
                index,
                !outcome.equals("passed")
            );
        }
    }

    /** If the original no longer does what it did, one of these variants has spoilt the stage. */
    private void check(List<int[]> unchecked, Deque<int[]> convoys) {
        if (!unchecked.isEmpty() && !second.result.looped() && !original().isLike(second)) {
            shared = new Stage(session);
            original();
            if (!wary && unchecked.size() > 1 && trial.fails()) {
                convoys.addAll(unchecked);
            }
            wary = true;
        }
        unchecked.clear();
    }
}
