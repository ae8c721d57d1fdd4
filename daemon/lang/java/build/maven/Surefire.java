package darn.maven;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/** Which tests maven-surefire-plugin would run, and in what JVM. Failsafe's are left out. */
final class Surefire {

    private static final List<String> USUAL_INCLUDES = Arrays.asList(
        "Test*",
        "*Test",
        "*Tests",
        "*TestCase"
    );

    private Surefire() {}

    static void describe(
        MavenSession session,
        MavenProject project,
        Configuration surefire,
        Answer answer
    ) throws IOException {
        Path folder = project.getBasedir().toPath();
        List<String> includes = patterns(surefire, folder, "includes");

        for (String pattern : includes) {
            boolean negated = pattern.startsWith("!");
            addGlob(answer, negated ? "excludes" : "includes", pattern.substring(negated ? 1 : 0));
        }
        if (includes.stream().allMatch(pattern -> pattern.startsWith("!"))) {
            USUAL_INCLUDES.forEach(pattern -> addGlob(answer, "includes", pattern));
        }
        List<String> excludes = patterns(surefire, folder, "excludes");
        excludes.forEach(pattern -> addGlob(answer, "excludes", pattern));
        // Any exclusion, even an empty one, replaces the usual one of nested classes.
        if (excludes.isEmpty() && surefire.children("excludes").isEmpty()) {
            addGlob(answer, "excludes", "*$*");
        }
        if (!surefire.runs()) {
            answer.add("excludes", "**");
        }
        addTags(answer, "tags", surefire.text("groups", "groups"));
        addTags(answer, "excluded_tags", surefire.text("excludedGroups", "excludedGroups"));

        if (!"false".equals(surefire.text("enableAssertions", "enableAssertions"))) {
            answer.add("jvm_options", "-ea");
        }
        answer.addAll("jvm_options", surefire.words("argLine", "argLine"));
        answer.addAll("classpath", surefire.list("additionalClasspathElements"));
        surefire
            .map("environmentVariables")
            .forEach((name, value) -> answer.add("environment", name + "=" + value));
        properties(session, folder, surefire).forEach((name, value) ->
            answer.add("properties", name + "=" + value)
        );
    }

    private static void addTags(Answer answer, String member, String tags) {
        if (tags != null) {
            answer.add(member, tags.split("\\s*,\\s*"));
        }
    }

    private static List<String> patterns(Configuration surefire, Path folder, String name)
        throws IOException {
        List<String> lines = new ArrayList<>(surefire.list(name));
        String file = surefire.text(name + "File", "surefire." + name + "File");
        String property = surefire.text("", "surefire." + name);
        if (lines.isEmpty() && property != null) {
            lines.add(property);
        }
        if (file != null) {
            lines.addAll(Files.readAllLines(folder.resolve(file)));
        }

        List<String> patterns = new ArrayList<>();
        for (String line : lines) {
            if (!line.trim().isEmpty() && !line.trim().startsWith("#")) {
                patterns.addAll(Arrays.asList(line.trim().split("\\s*,\\s*")));
            }
        }
        return patterns;
    }

    /** A pattern names classes by path or by package, anywhere under the root. */
    private static void addGlob(Answer answer, String member, String pattern) {
        // Methods are not told apart, so a class runs if any of them should.
        if (pattern.contains("#") && member.equals("excludes")) {
            return;
        }
        String classes = pattern.replaceAll("#[^\\]]*", "");
        if (classes.startsWith("%regex[")) {
            answer.add(
                member,
                "regex:" + classes.substring("%regex[".length(), classes.length() - 1)
            );
            return;
        }
        String path = classes.replaceAll("\\.(java|class|\\*)$", "").replace('.', '/');
        path = path.isEmpty() || path.endsWith("/") ? path + "**" : path;
        answer.add(
            member,
            (path.startsWith("**/") ? "" : "**/") + path + (path.endsWith("**") ? "" : ".java")
        );
    }

    /** Later sources win, in Surefire's own order. */
    private static Properties properties(MavenSession session, Path folder, Configuration surefire)
        throws IOException {
        Properties properties = new Properties();
        String file = surefire.text("systemPropertiesFile", "surefire.systemPropertiesFile");

        properties.load(
            new StringReader(surefire.map("properties").getOrDefault("configurationParameters", ""))
        );
        properties.putAll(surefire.map("systemProperties"));
        if (file != null && Files.exists(folder.resolve(file))) {
            try (InputStream stream = Files.newInputStream(folder.resolve(file))) {
                properties.load(stream);
            }
        }
        properties.putAll(surefire.map("systemPropertyVariables"));
        properties.putAll(session.getUserProperties());
        properties.keySet().removeIf(name -> name.toString().matches("(maven\\.ext|aether)\\..*"));
        properties.put("basedir", folder.toString());
        properties.put("localRepository", session.getLocalRepository().getBasedir());
        return properties;
    }
}
