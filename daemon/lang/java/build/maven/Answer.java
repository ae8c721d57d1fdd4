package darn.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** One module's description. Maven brings no JSON library, and strings and lists are all it has. */
final class Answer {

    private final Map<String, String> strings = new LinkedHashMap<>();
    private final Map<String, List<String>> lists = new LinkedHashMap<>();

    /** A null value leaves the member out. */
    void set(String name, String value) {
        if (value != null) {
            strings.put(name, value);
        }
    }

    boolean has(String name) {
        return strings.containsKey(name);
    }

    void add(String name, String... items) {
        addAll(name, Arrays.asList(items));
    }

    void addAll(String name, Collection<String> items) {
        lists.computeIfAbsent(name, absent -> new ArrayList<>()).addAll(items);
    }

    String toJson() {
        StringJoiner json = new StringJoiner(",", "{", "}");
        strings.forEach((name, value) -> json.add(quote(name) + ":" + quote(value)));
        lists.forEach((name, items) -> json.add(quote(name) + ":" + quoteAll(items)));
        return json.toString();
    }

    private static String quoteAll(List<String> items) {
        return items
            .stream()
            .map(Answer::quote)
            .collect(Collectors.joining(",", "[", "]"));
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            quoted.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
        }
        return quoted.append('"').toString();
    }
}
