package darn;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * JSON, which the JDK lacks. Values are Messages, Lists, Strings, Numbers, Booleans and null. What
 * is read comes from the daemon, and is taken to be well formed.
 */
final class Json {

    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        return new Json(text).value();
    }

    private char peek() {
        while (text.charAt(at) <= ' ' || text.charAt(at) == ',' || text.charAt(at) == ':') {
            at++;
        }
        return text.charAt(at);
    }

    private Object value() {
        return switch (peek()) {
            case '{' -> object();
            case '[' -> array();
            case '"' -> string();
            default -> word();
        };
    }

    private Message object() {
        Message object = new Message();
        at++;
        while (peek() != '}') {
            object.with(string(), value());
        }
        at++;
        return object;
    }

    private List<Object> array() {
        List<Object> array = new ArrayList<>();
        at++;
        while (peek() != ']') {
            array.add(value());
        }
        at++;
        return array;
    }

    private String string() {
        StringBuilder out = new StringBuilder();
        for (at++; text.charAt(at) != '"'; at++) {
            if (text.charAt(at) != '\\') {
                out.append(text.charAt(at));
            } else if (text.charAt(++at) != 'u') {
                out.append(ESCAPED.charAt(ESCAPES.indexOf(text.charAt(at))));
            } else {
                out.append((char) Integer.parseInt(text, at + 1, at + 5, 16));
                at += 4;
            }
        }
        at++;
        return out.toString();
    }

    private Object word() {
        int start = at;
        while (at < text.length() && ",]} ".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        return switch (word) {
            case "true", "false" -> Boolean.valueOf(word);
            case "null" -> null;
            default -> word.indexOf('.') < 0 && word.indexOf('e') < 0
                ? (Object) Long.valueOf(word)
                : Double.valueOf(word);
        };
    }

    /** Also takes any Map with string keys for an object, and any Iterable for an array. */
    static void write(Object value, StringBuilder out) {
        if (value instanceof Message message) {
            write(message.members(), out);
        } else if (value instanceof Map<?, ?> map) {
            int start = out.append('{').length();
            for (Map.Entry<?, ?> member : map.entrySet()) {
                write(member.getKey(), out.length() > start ? out.append(',') : out);
                write(member.getValue(), out.append(':'));
            }
            out.append('}');
        } else if (value instanceof Iterable<?> items) {
            int start = out.append('[').length();
            for (Object item : items) {
                write(item, out.length() > start ? out.append(',') : out);
            }
            out.append(']');
        } else if (value instanceof String string) {
            quote(string, out);
        } else {
            out.append(value);
        }
    }

    /** The daemon's parser refuses a NUL even when it is escaped. */
    private static void quote(String string, StringBuilder out) {
        out.append('"');
        for (int i = 0; i < string.length(); i++) {
            char c = string.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c >= ' ') {
                out.append(c);
            } else if (c == 0) {
                out.append("\\ufffd");
            } else {
                out.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
            }
        }
        out.append('"');
    }
}
