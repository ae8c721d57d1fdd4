package darn.maven;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositorySystem;

/**
 * The Maven extension. It cuts the build down to the steps that generate sources and resources, and
 * when those have run it describes each module, as question.h says.
 */
@Named("darn")
@Singleton
public final class Describer extends AbstractMavenLifecycleParticipant {

    private final Map<MavenProject, Module> modules = new LinkedHashMap<>();
    private final BuildPluginManager plugins;
    private final ProjectDependenciesResolver resolver;
    private final RepositorySystem repositories;

    /** What must be read from a project before its build is cut down. */
    private static final class Module {

        final Answer answer = new Answer();
        Configuration compiler;
        Configuration testCompiler;
        Configuration surefire;
    }

    @Inject
    public Describer(
        BuildPluginManager plugins,
        ProjectDependenciesResolver resolver,
        RepositorySystem repositories
    ) {
        this.plugins = plugins;
        this.resolver = resolver;
        this.repositories = repositories;
    }

    @Override
    public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
        for (MavenProject project : session.getProjects()) {
            Module module = new Module();
            module.compiler = new Configuration(
                session,
                project,
                "maven-compiler-plugin",
                "compile"
            );
            module.testCompiler = new Configuration(
                session,
                project,
                "maven-compiler-plugin",
                "testCompile"
            );
            module.surefire = new Configuration(session, project, "maven-surefire-plugin", "test");
            module.answer.addAll("resources", takePlain(project, project.getResources()));
            module.answer.addAll("test_resources", takePlain(project, project.getTestResources()));
            modules.put(project, module);
            try {
                if (Generation.keepOnlyGenerators(session, project, plugins)) {
                    module.answer.set("generates", "yes");
                    Outputs.clear(project);
                }
            } catch (IOException e) {
                throw new MavenExecutionException(e.getMessage(), e);
            }
        }
    }

    /** Removes the resources that are on the class path just as they lie, and returns them. */
    private static List<String> takePlain(MavenProject project, List<Resource> resources) {
        List<String> plain = new ArrayList<>();
        for (int i = 0; i < resources.size(); ) {
            Resource resource = resources.get(i);
            if (Outputs.isPlain(resource) && !Outputs.holds(project, resource.getDirectory())) {
                plain.add(resource.getDirectory());
                resources.remove(i);
            } else {
                i++;
            }
        }
        return plain;
    }

    @Override
    public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
        if (session.getResult().hasExceptions()) {
            return;
        }
        List<String> lines = new ArrayList<>();
        try {
            for (MavenProject project : session.getProjects()) {
                if (!project.getPackaging().equals("pom")) {
                    session.setCurrentProject(project);
                    lines.add(describe(session, project, modules.get(project)).toJson());
                }
            }
            Path file = Paths.get(System.getenv("DARN_ANSWER"));
            Files.write(file, lines, StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new MavenExecutionException(e.getMessage(), e);
        }
    }

    private Answer describe(MavenSession session, MavenProject project, Module module)
        throws IOException, MavenExecutionException {
        Answer answer = module.answer;
        Dependencies dependencies = new Dependencies(
            session,
            project,
            resolver,
            repositories,
            answer
        );

        answer.set("folder", project.getBasedir().getPath());
        Outputs.describe(project, answer);
        dependencies.describe(module.surefire.list("classpathDependencyExcludes"));
        Compiler.describe(module.compiler, module.testCompiler, dependencies, answer);
        Surefire.describe(session, project, module.surefire, answer);
        return answer;
    }
}
