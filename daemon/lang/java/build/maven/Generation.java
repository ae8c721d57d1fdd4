package darn.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.project.MavenProject;

/** Chooses the steps of a build that make what its compiler or its tests read. */
final class Generation {

    private static final Pattern PHASES = Pattern.compile(
        "validate|initialize|(generate|process)-(test-)?(re)?sources"
    );

    /**
     * Plugins that only check, measure, format, package or compile. Loading one takes time, and a
     * half-written change must not stop at a rule of style.
     */
    private static final Pattern BYSTANDERS = Pattern.compile(
        "(maven-)?(compiler|surefire|failsafe|clean|jar|war|install|deploy|site|source|javadoc" +
            "|shade|assembly|gpg|release|bundle|enforcer|checkstyle|pmd|spotbugs|findbugs" +
            "|jacoco|cobertura|apache-rat|license|spotless|formatter|fmt|impsort|sortpom" +
            "|spring-javaformat|animal-sniffer|japicmp|revapi|flatten|frontend|buildnumber" +
            "|remote-resources|git-build-hook|cyclonedx|spdx)(-maven)?-plugin|forbiddenapis"
    );

    private Generation() {}

    /** Removes all other steps from the project. Returns whether any is left. */
    static boolean keepOnlyGenerators(
        MavenSession session,
        MavenProject project,
        BuildPluginManager manager
    ) throws MavenExecutionException {
        List<Plugin> kept = new ArrayList<>();
        boolean copies = !project.getResources().isEmpty() || !project.getTestResources().isEmpty();

        for (Plugin plugin : project.getBuildPlugins()) {
            if (BYSTANDERS.matcher(plugin.getArtifactId()).matches()) {
                continue;
            }
            List<PluginExecution> executions = new ArrayList<>();
            for (PluginExecution execution : plugin.getExecutions()) {
                boolean idle =
                    !copies && execution.getId().matches("default-(resources|testResources)");
                if (!idle && generates(session, project, manager, plugin, execution)) {
                    executions.add(execution);
                }
            }
            plugin.setExecutions(executions);
            if (!executions.isEmpty()) {
                kept.add(plugin);
            }
        }
        project.getBuild().setPlugins(kept);
        project.getBuild().flushPluginMap();
        // A generator that asks for the class path then finds a sibling's folder, however empty.
        project.addLifecyclePhase("compile");
        project.addLifecyclePhase("test-compile");
        return !kept.isEmpty();
    }

    private static boolean generates(
        MavenSession session,
        MavenProject project,
        BuildPluginManager manager,
        Plugin plugin,
        PluginExecution execution
    ) throws MavenExecutionException {
        if (execution.getPhase() != null) {
            return PHASES.matcher(execution.getPhase()).matches();
        }
        List<String> goals = new ArrayList<>();
        for (String goal : execution.getGoals()) {
            String phase = defaultPhase(session, project, manager, plugin, goal);
            if (phase != null && PHASES.matcher(phase).matches()) {
                goals.add(goal);
            }
        }
        execution.setGoals(goals);
        return !goals.isEmpty();
    }

    private static String defaultPhase(
        MavenSession session,
        MavenProject project,
        BuildPluginManager manager,
        Plugin plugin,
        String goal
    ) throws MavenExecutionException {
        // Maven looks up a missing version later, and then runs the goal in its own phase or not at all.
        if (plugin.getVersion() == null) {
            return "validate";
        }
        try {
            return manager
                .getMojoDescriptor(
                    plugin,
                    goal,
                    project.getRemotePluginRepositories(),
                    session.getRepositorySession()
                )
                .getPhase();
        } catch (Exception e) {
            throw new MavenExecutionException(e.getMessage(), e);
        }
    }
}
