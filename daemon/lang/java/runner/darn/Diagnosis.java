package darn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says why a compilation failed. */
final class Diagnosis {

    private static final Pattern NO_CLASS = Pattern.compile("symbol: +(?:class|variable) (\\w+)");
    private static final Pattern NO_PACKAGE = Pattern.compile("^package (\\S+) does not exist");

    /** From a package to the Debian package that has it. */
    private static final List<Map.Entry<String, String>> LIBRARIES = List.of(
        Map.entry("org.junit.jupiter", "junit5"),
        Map.entry("org.junit", "junit4"),
        Map.entry("junit.framework", "junit4"),
        Map.entry("org.hamcrest", "libhamcrest-java"),
        Map.entry("org.mockito", "libmockito-java"),
        Map.entry("org.assertj", "libassertj-core-java")
    );

    private Diagnosis() {}

    /** The sources that declare a missing class without being named after it. */
    static List<Source> hiddenSources(Compilation compilation, Sources sources) {
        List<Source> found = new ArrayList<>();
        for (Compilation.Problem problem : compilation.problems) {
            Matcher missing = NO_CLASS.matcher(problem.message());
            if (!missing.find() || problem.file() == null || problem.file().origin == null) {
                continue;
            }
            Pattern declaration = Pattern.compile(
                "(?m)^[a-z ]*(class|interface|enum|record) " + missing.group(1)
            );
            for (Source source : sources.beside(sources.at(problem.file().origin))) {
                if (declaration.matcher(source.text()).find()) {
                    found.add(source);
                }
            }
        }
        return found;
    }

    /** The first error, in the compiler's own words. */
    static Refusal refusal(Compilation compilation) {
        if (compilation.problems.isEmpty()) {
            return Refusal.broken("the compiler failed, and gave no reason", List.of());
        }
        Compilation.Problem first = compilation.problems.get(0);
        String message = first.message() + advice(first.message());
        if (first.file() == null || first.file().origin == null || first.position() < 0) {
            return Refusal.broken(
                first.file() == null ? message : first.file().name + ": " + message,
                List.of()
            );
        }
        return Refusal.broken(message, List.of(frameOf(first)));
    }

    private static String advice(String message) {
        Matcher missing = NO_PACKAGE.matcher(message);
        if (missing.find()) {
            for (Map.Entry<String, String> library : LIBRARIES) {
                if (missing.group(1).startsWith(library.getKey())) {
                    return (
                        "; add its jar to the build or to `[java] classpath` (apt install " +
                        library.getValue() +
                        " puts it in /usr/share/java)"
                    );
                }
            }
        }
        return "";
    }

    /** Javac's own columns count a tab as up to eight. */
    private static Message frameOf(Compilation.Problem problem) {
        try {
            String text = problem.file().getCharContent(true);
            String before = text.substring(0, Math.min(problem.position(), text.length()));
            return new Message()
                .with("file", problem.file().origin)
                .with(
                    "line",
                    before
                        .chars()
                        .filter(c -> c == '\n')
                        .count() + 1
                )
                .with("column", before.length() - before.lastIndexOf('\n'));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
