package darn;

import static darn.Switched.CLOSE;
import static darn.Switched.OPEN;

import darn.Compilation.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source file with switches. Each compile error is laid to the choice that caused it, which is
 * then cut out, so that the rest of a batch goes on.
 *
 * <p>The daemon brackets each choice with comments. The opening one has its kind, its site and its
 * number: `s` for statements, `v` for a value, `e` for a lens's expression.
 */
final class Schemata {

    private static final String LENS = "darn.Hooks.lens(";
    private static final int MOST_ATTEMPTS = 8;
    private static final int MOST_TRUSTED = 40;

    /** The compiler's codes for a variable that is assigned too often or too seldom. */
    private static final String ASSIGNMENT = ".*\\.(var|final)\\b.*";

    private static final Pattern PROBE = Pattern.compile("darn\\.Hooks\\.hit\\((\\d+)\\)");
    private static final Pattern JUMP = Pattern.compile("\\b(break|continue|return|throw)\\b");
    private static final Pattern ANYTHING = Pattern.compile("\\S");
    private static final Pattern NAME = Pattern.compile("\\G[\\w$]+");

    /** Choice 0 is a site's original text. For an expression, `number` is its variant. */
    private record Choice(char kind, int site, int number, int start, int end) {
        boolean holds(int position) {
            return start <= position && position <= end;
        }
    }

    private final Source source;
    private final String given;
    private String focused = "";
    private String text;
    private int attempts;
    private final List<Choice> choices = new ArrayList<>();
    private final Set<List<Integer>> invalid = new HashSet<>();
    private List<Span> methods = List.of();

    Schemata(Source source, String text) {
        this.source = source;
        given = Switched.fuelled(text);
    }

    static boolean isSwitched(String text) {
        return text.contains(OPEN);
    }

    static String markExpression(int variant, String expression) {
        return OPEN + "e -1 " + variant + "*/" + expression + "\n" + CLOSE;
    }

    Source source() {
        return source;
    }

    /** What is to be compiled. */
    String text() {
        return text;
    }

    /** Whether it has so many choices that some are all but sure not to compile. */
    boolean isDoubtful() {
        return attempts == 0 && choices.size() > MOST_TRUSTED;
    }

    boolean isInvalid(int site, int choice) {
        return invalid.contains(List.of(site, choice));
    }

    boolean isInvalidExpression(int variant) {
        return isInvalid(-1, variant);
    }

    /** Fills in the lenses. Returns whether that makes it another text than before. */
    boolean focus(Lenses lenses) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (int at = given.indexOf(LENS); at >= 0; at = given.indexOf(LENS, copied)) {
            int end = given.indexOf(')', at);
            out.append(given, copied, at);
            out.append(lenses.text(Integer.parseInt(given, at + LENS.length(), end, 10)));
            copied = end + 1;
        }
        String filled = out.append(given, copied, given.length()).toString();
        if (filled.equals(focused)) {
            return false;
        }
        focused = filled;
        attempts = 0;
        invalid.clear();
        setText(filled);
        return true;
    }

    /** Lists the choices, each after those inside it. */
    private void setText(String newText) {
        Deque<Integer> open = new ArrayDeque<>();
        text = newText;
        choices.clear();
        for (int at = text.indexOf("/*darn"); at >= 0; at = text.indexOf("/*darn", at + 1)) {
            if (text.startsWith(OPEN, at)) {
                open.push(at + OPEN.length());
            } else if (text.startsWith(CLOSE, at) && !open.isEmpty()) {
                int head = open.pop();
                int start = text.indexOf("*/", head);
                String[] words = text.substring(head, start).split(" ");
                choices.add(
                    new Choice(
                        words[0].charAt(0),
                        Integer.parseInt(words[1]),
                        Integer.parseInt(words[2]),
                        start + 2,
                        at
                    )
                );
            }
        }
    }

    /** Takes in what a compilation found out, whether or not it succeeded. */
    void learn(Compilation compilation) {
        methods = compilation.methods.getOrDefault(source.path(), methods);
    }

    /** Changes the text so as to be rid of some of a compilation's errors. False if it cannot. */
    boolean mend(Compilation compilation) {
        TreeMap<Integer, Choice> cuts = new TreeMap<>();
        learn(compilation);
        for (Compilation.Problem problem : compilation.problems) {
            if (problem.file() == null || !source.path().equals(problem.file().origin)) {
                continue;
            }
            Choice culprit = choiceAt(problem.position());
            if (culprit != null && isEcho(problem, compilation)) {
                continue;
            }
            if (culprit != null) {
                cuts.put(culprit.start, culprit);
            } else if (problem.code().equals("compiler.err.missing.ret.stmt")) {
                // Some choice lets the method run off its end. Confirmation would refuse that one.
                cuts.put(
                    problem.position(),
                    new Choice('t', -1, -1, problem.position(), problem.position())
                );
            } else {
                for (Choice suspect : suspects(problem)) {
                    cuts.put(suspect.start, suspect);
                }
            }
        }
        cut(cuts);
        return !cuts.isEmpty() && ++attempts < MOST_ATTEMPTS;
    }

    /** A choice that leaves a variable unassigned spoils its every use, in other choices too. */
    private boolean isEcho(Compilation.Problem problem, Compilation compilation) {
        Span method = methodAround(problem.position());
        return (
            problem.code().matches(ASSIGNMENT) &&
            compilation.problems
                .stream()
                .anyMatch(
                    other ->
                        other.file() == problem.file() &&
                        other.code().equals(problem.code()) &&
                        methodAround(other.position()).equals(method) &&
                        choiceAt(other.position()) == null
                )
        );
    }

    private Choice choiceAt(int position) {
        for (Choice choice : choices) {
            if (choice.holds(position) && (choice.number > 0 || choice.kind == 'e')) {
                return choice;
            }
        }
        return null;
    }

    /**
     * A variable that is assigned too often or too seldom is complained of where it is next used.
     * The choices to blame are those that assign it, or else jump, more or less than the original.
     */
    private List<Choice> suspects(Compilation.Problem problem) {
        Span method = methodAround(problem.position());
        if (!problem.code().matches(ASSIGNMENT)) {
            return List.of();
        }
        Matcher name = NAME.matcher(text);
        boolean named = name.find(
            problem.position() + (text.charAt(problem.position()) == '.' ? 1 : 0)
        );
        String variable = named ? Pattern.quote(name.group()) : "[\\w$]+";
        List<Choice> assigning = differing(
            method,
            Pattern.compile(
                "\\b" +
                    variable +
                    "\\s*([-+*/%&|^]?=(?!=)|\\+\\+|--)|(\\+\\+|--)" +
                    variable +
                    "\\b"
            )
        );
        List<Choice> found = assigning.isEmpty() ? differing(method, JUMP) : assigning;
        return found.isEmpty() ? differing(method, ANYTHING) : found;
    }

    private List<Choice> differing(Span method, Pattern pattern) {
        Map<Integer, Long> originals = new HashMap<>();
        List<Choice> found = new ArrayList<>();
        for (Choice choice : choices) {
            if (choice.start < method.start() || choice.end > method.end()) {
                continue;
            }
            long count = pattern.matcher(text).region(choice.start, choice.end).results().count();
            if (choice.kind != 'e' && choice.number == 0) {
                originals.put(choice.site, withoutNested(choice, pattern, count));
            } else if (
                count != originals.getOrDefault(choice.site, 0L) &&
                !isInvalid(choice.site, choice.number)
            ) {
                found.add(choice);
            }
        }
        return found;
    }

    /** An original's text holds the choices of the sites inside it. */
    private long withoutNested(Choice original, Pattern pattern, long count) {
        long own = count;
        for (Choice inner : choices) {
            if (inner.number > 0 && inner.kind != 'e' && original.holds(inner.start)) {
                own -= pattern.matcher(text).region(inner.start, inner.end).results().count();
            }
        }
        return own;
    }

    private Span methodAround(int position) {
        for (Span method : methods) {
            if (method.start() <= position && position < method.end()) {
                return method;
            }
        }
        return new Span(0, text.length());
    }

    private void cut(TreeMap<Integer, Choice> cuts) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (Choice choice : cuts.values()) {
            invalid.add(List.of(choice.site, choice.number));
            if (choice.start >= copied) {
                out.append(text, copied, choice.start).append("throw darn.Hooks.invalid()");
                out.append(choice.kind == 's' || choice.kind == 't' ? ";" : "");
                copied = choice.end;
            }
        }
        setText(out.append(text, copied, text.length()).toString());
    }

    /** Whether the method that holds a site also holds one of these probes. */
    boolean isNear(int site, BitSet probes) {
        for (Choice choice : choices) {
            if (choice.site == site && choice.number == 0) {
                Span method = methodAround(choice.start);
                return PROBE.matcher(text)
                    .region(method.start(), method.end())
                    .results()
                    .anyMatch(probe -> probes.get(Integer.parseInt(probe.group(1))));
            }
        }
        return false;
    }
}
