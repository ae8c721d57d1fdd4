package darn.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * The parameters that one of Maven's own goals would get. They are read from the model, so the
 * plugin need not be loaded, and evaluated late, since earlier steps may set properties.
 */
final class Configuration {

    private static final Pattern PLACEHOLDER = Pattern.compile("[$@]\\{([^}]+)}");
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)+");

    private final MavenSession session;
    private Xpp3Dom parameters = new Xpp3Dom("configuration");
    private boolean runs;

    /** Takes the goal's first execution that `mvn test` would run and not skip. */
    Configuration(MavenSession session, MavenProject project, String artifact, String goal) {
        this.session = session;
        session.setCurrentProject(project);
        Plugin plugin = project.getPlugin("org.apache.maven.plugins:" + artifact);
        if (plugin == null) {
            return;
        }
        for (PluginExecution execution : plugin.getExecutions()) {
            if (!runs && execution.getGoals().contains(goal) && isUpToTest(execution.getPhase())) {
                Object own = execution.getConfiguration();
                parameters = own != null ? (Xpp3Dom) own : new Xpp3Dom("configuration");
                runs = !isOn("skip", null) && !isOn("skipTests", null);
            }
        }
    }

    private static boolean isUpToTest(String phase) {
        return phase == null || phase.matches("(test-)?compile|(generate|process)-.*|test");
    }

    boolean runs() {
        return runs;
    }

    /** A parameter, or else the property that stands in for it, or else null. */
    String text(String name, String property) {
        String value = valueOf(parameters.getChild(name));
        if (value.isEmpty() && property != null) {
            value = expand("${" + property + "}");
        }
        return value.isEmpty() ? null : value;
    }

    boolean isOn(String name, String property) {
        return Boolean.parseBoolean(text(name, property));
    }

    List<Xpp3Dom> children(String name) {
        Xpp3Dom parameter = parameters.getChild(name);
        return Arrays.asList(parameter != null ? parameter.getChildren() : new Xpp3Dom[0]);
    }

    /** The items of a list, which may also be written as one text with commas. */
    List<String> list(String name) {
        List<String> items = new ArrayList<>();
        children(name).forEach(child -> items.add(valueOf(child)));
        if (items.isEmpty()) {
            items.addAll(Arrays.asList(valueOf(parameters.getChild(name)).split("\\s*,\\s*")));
        }
        items.removeIf(String::isEmpty);
        return items;
    }

    /** Entries written as elements, or each as a `property` with a `name` and a `value`. */
    Map<String, String> map(String name) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (Xpp3Dom child : children(name)) {
            Xpp3Dom key = child.getChild("name");
            entries.put(
                key != null ? valueOf(key) : child.getName(),
                valueOf(key != null ? child.getChild("value") : child)
            );
        }
        return entries;
    }

    /** A parameter that is part of a command line. */
    List<String> words(String name, String property) {
        List<String> words = new ArrayList<>();
        String line = text(name, property);
        for (Matcher word = WORD.matcher(line != null ? line : ""); word.find(); ) {
            words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
        }
        return words;
    }

    String valueOf(Xpp3Dom element) {
        return element != null && element.getValue() != null
            ? expand(element.getValue()).trim()
            : "";
    }

    /** What nothing has set comes out empty, as the agent of a coverage tool that has not run. */
    private String expand(String text) {
        StringBuffer expanded = new StringBuffer();
        Matcher placeholder = PLACEHOLDER.matcher(text);
        while (placeholder.find()) {
            String value = evaluate(placeholder.group(1));
            placeholder.appendReplacement(expanded, Matcher.quoteReplacement(value));
        }
        return PLACEHOLDER.matcher(placeholder.appendTail(expanded)).replaceAll("");
    }

    private String evaluate(String name) {
        try {
            MojoExecution none = new MojoExecution(new MojoDescriptor());
            Object value = new PluginParameterExpressionEvaluator(session, none).evaluate(
                "${" + name + "}"
            );
            return value != null ? value.toString() : "";
        } catch (ExpressionEvaluationException e) {
            throw new IllegalArgumentException("cannot evaluate ${" + name + "}", e);
        }
    }
}
