package darn;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A choice is the user's own text and has no probes, so a loop in one would spend no fuel. */
final class Loops {
    /** It suits any body, with braces or without, and leaves no `if` for an `else` to join. */
    private static final String BURN = "if(darn.Hooks.burn());else ";

    private static final Pattern TOKEN = Pattern.compile(
        "\"(?:\\\\.|[^\"\\\\])*+\"|'(?:\\\\.|[^'\\\\])*+'|//.*|/\\*(?s:.*?)\\*/"
        + "|(\\b(?:for|while)\\s*)?\\(|\\)(\\s*;)?");

    private Loops() {}

    /** Has each loop in a choice spend some. Those of choice 0, the original, do already. */
    static String fuelled(String text, String open, String close) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (int at = text.indexOf(open); at >= 0; at = text.indexOf(open, at + 1)) {
            int start = text.indexOf("*/", at) + 2;
            if (!text.startsWith(" 0", start - 4)) {
                int end = text.indexOf(close, start);
                out.append(text, copied, start);
                fuel(text.substring(start, end), out);
                copied = end;
            }
        }
        return out.append(text, copied, text.length()).toString();
    }

    private static void fuel(String choice, StringBuilder out) {
        Deque<Boolean> opensLoop = new ArrayDeque<>();
        Matcher token = TOKEN.matcher(choice.contains("for") || choice.contains("while") ? choice : "");
        int copied = 0;
        while (token.find()) {
            if (token.group().endsWith("(") && !token.group().startsWith("/")) {
                opensLoop.push(token.group(1) != null);
            } else if (token.group().startsWith(")") && Boolean.TRUE.equals(opensLoop.poll())
                       && token.group(2) == null) {
                out.append(choice, copied, token.end()).append(BURN);
                copied = token.end();
            }
        }
        out.append(choice, copied, choice.length());
    }
}
