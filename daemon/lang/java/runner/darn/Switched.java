package darn;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Rewrites text that the daemon has given switches, as java.c spells them, without parsing it. */
final class Switched {

    /** Around each choice. The opening one goes on with its kind, its site and its number. */
    static final String OPEN = "/*darn<";
    static final String CLOSE = "/*darn>*/";

    private static final String PROBE = "darn.Hooks.hit(";
    private static final String STUB = "throw null;";

    /** It suits any body, with braces or without, and leaves no `if` for an `else` to join. */
    private static final String BURN = "if(darn.Hooks.burn());else ";

    private Switched() {}

    /** The end of the comment or literal that starts at a position, or else the next position. */
    private static int skip(String text, int at) {
        char first = text.charAt(at);
        if (first == '/' && (text.startsWith("/*", at) || text.startsWith("//", at))) {
            String closer = text.charAt(at + 1) == '*' ? "*/" : "\n";
            int end = text.indexOf(closer, at + 2);
            return end < 0 ? text.length() : end + closer.length();
        }
        if (first != '"' && first != '\'') {
            return at + 1;
        }
        String quote = text.startsWith("\"\"\"", at) ? "\"\"\"" : String.valueOf(first);
        int end = at + quote.length();
        while (end < text.length() && !text.startsWith(quote, end)) {
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        return Math.min(end + quote.length(), text.length());
    }

    /** The first position from `at` that is neither space nor comment. */
    private static int nextToken(String text, int at) {
        int next = at;
        while (next < text.length() && (text.charAt(next) <= ' ' || text.charAt(next) == '/')) {
            next = skip(text, next);
        }
        return next;
    }

    /** The position of the bracket that closes the one at `at`. */
    private static int closing(String text, int at, char closer) {
        int depth = 0;
        int end = at;
        for (; end < text.length(); end = skip(text, end)) {
            depth += text.charAt(end) == text.charAt(at) ? 1 : text.charAt(end) == closer ? -1 : 0;
            if (depth == 0) {
                break;
            }
        }
        return end;
    }

    /** A choice is the user's own text and has no probes, so its loops are made to spend fuel. */
    static String fuelled(String text) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (int at = text.indexOf(OPEN); at >= 0; at = text.indexOf(OPEN, at + 1)) {
            int start = skip(text, at);
            if (!text.startsWith(" 0*/", start - " 0*/".length())) {
                out.append(text, copied, start);
                copied = text.indexOf(CLOSE, start);
                fuel(text.substring(start, copied), out);
            }
        }
        return out.append(text, copied, text.length()).toString();
    }

    private static void fuel(String choice, StringBuilder out) {
        Deque<Integer> headEnds = new ArrayDeque<>();
        int copied = 0;
        for (int at = 0; at < choice.length(); at = skip(choice, at)) {
            int word = choice.startsWith("for", at) ? 3 : choice.startsWith("while", at) ? 5 : 0;
            if (
                word > 0 &&
                (at == 0 || !Character.isJavaIdentifierPart(choice.charAt(at - 1))) &&
                choice.startsWith("(", nextToken(choice, at + word))
            ) {
                headEnds.push(closing(choice, nextToken(choice, at + word), ')'));
            } else if (!headEnds.isEmpty() && headEnds.peek() == at) {
                headEnds.pop();
                if (!choice.startsWith(";", nextToken(choice, at + 1))) {
                    out.append(choice, copied, at + 1).append(BURN);
                    copied = at + 1;
                }
            }
        }
        out.append(choice, copied, choice.length());
    }

    /**
     * With stubs for the methods that have no switch, and all else at its own position. It serves
     * to ask the compiler about the choices, at a fraction of the cost.
     */
    static String lean(String text) {
        char[] out = text.toCharArray();
        boolean hasParameters = false;
        boolean hasValue = false;
        for (int at = 0; at < text.length(); at = skip(text, at)) {
            char c = text.charAt(at);
            hasParameters |= c == ')';
            hasValue |= c == '=' || (c == '-' && text.startsWith("->", at));
            if (c == '{' && isCode(text, nextToken(text, at + 1))) {
                int end = closing(text, at, '}');
                int mark = text.indexOf(OPEN, at);
                if (
                    hasParameters &&
                    !hasValue &&
                    (mark < 0 || mark > end) &&
                    text.startsWith(PROBE, nextToken(text, at + 1))
                ) {
                    Arrays.fill(out, at + 1, end, ' ');
                    STUB.getChars(0, STUB.length(), out, at + 1);
                }
                at = Math.min(end, text.length() - 1);
            }
            if (c == '{' || c == '}' || c == ';') {
                hasParameters = false;
                hasValue = false;
            }
        }
        return new String(out);
    }

    /** Whether a block that starts so holds statements, and not a class's members. */
    private static boolean isCode(String text, int first) {
        return (
            text.startsWith(PROBE, first) ||
            text.startsWith("this", first) ||
            text.startsWith("super", first)
        );
    }
}
