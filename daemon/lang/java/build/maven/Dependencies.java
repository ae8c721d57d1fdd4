package darn.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

/** One project's dependencies. Those that the same build makes are named, and never looked for. */
final class Dependencies {

    /** What Surefire adds by itself: given this artifact, that group's other one, in its version. */
    private static final String[][] SUPPLIED = {
        { "junit-jupiter-api", "org.junit.jupiter", "junit-jupiter-engine" },
        { "junit-platform-commons", "org.junit.platform", "junit-platform-launcher" },
    };

    private final Answer answer;
    private final MavenSession session;
    private final MavenProject project;
    private final ProjectDependenciesResolver resolver;
    private final RepositorySystem repositories;

    Dependencies(
        MavenSession session,
        MavenProject project,
        ProjectDependenciesResolver resolver,
        RepositorySystem repositories,
        Answer answer
    ) {
        this.answer = answer;
        this.session = session;
        this.project = project;
        this.resolver = resolver;
        this.repositories = repositories;
    }

    /** Each of `excluded` is GROUP:ARTIFACT. */
    void describe(List<String> excluded) throws MavenExecutionException {
        Map<String, String> versions = new HashMap<>();
        DefaultDependencyResolutionRequest request = new DefaultDependencyResolutionRequest(
            project,
            session.getRepositorySession()
        );
        request.setResolutionFilter(this::isStranger);
        try {
            for (Dependency dependency : resolver.resolve(request).getResolvedDependencies()) {
                Artifact artifact = dependency.getArtifact();
                if (
                    artifact.getExtension().equals("jar") &&
                    !excluded.contains(artifact.getGroupId() + ":" + artifact.getArtifactId())
                ) {
                    answer.add("classpath", artifact.getFile().getPath());
                    versions.put(artifact.getArtifactId(), artifact.getVersion());
                }
            }
        } catch (DependencyResolutionException e) {
            throw new MavenExecutionException(e.getMessage(), e);
        }
        for (String[] part : SUPPLIED) {
            if (versions.containsKey(part[0]) && !versions.containsKey(part[2])) {
                supply(part[1], part[2], versions.get(part[0]));
            }
        }
    }

    /** Older Surefires download a version of their own choosing, and any will do. */
    private void supply(String group, String name, String version) throws MavenExecutionException {
        File folder = new File(
            session.getLocalRepository().getBasedir(),
            group.replace('.', '/') + "/" + name
        );
        String[] present = folder.list((parent, it) ->
            new File(parent, it + "/" + name + "-" + it + ".jar").exists()
        );
        List<String> others = Arrays.asList(present != null ? present : new String[0]);
        boolean fits = others.isEmpty() || others.contains(version);
        answer.addAll(
            "classpath",
            resolve(group, name, "", fits ? version : Collections.max(others))
        );
    }

    /** An artifact and all that it needs. Without a version it has the one that is managed. */
    List<String> resolve(String group, String name, String classifier, String version)
        throws MavenExecutionException {
        Artifact artifact = new DefaultArtifact(
            group,
            name,
            classifier,
            "jar",
            version.isEmpty() ? managed(group, name) : version
        );
        CollectRequest collection = new CollectRequest(
            new Dependency(artifact, "runtime"),
            project.getRemoteProjectRepositories()
        );
        List<String> files = new ArrayList<>();
        try {
            DependencyRequest request = new DependencyRequest(collection, this::isStranger);
            for (ArtifactResult result : repositories
                .resolveDependencies(session.getRepositorySession(), request)
                .getArtifactResults()) {
                files.add(result.getArtifact().getFile().getPath());
            }
        } catch (org.eclipse.aether.resolution.DependencyResolutionException e) {
            throw new MavenExecutionException(e.getMessage(), e);
        }
        return files;
    }

    private String managed(String group, String name) {
        org.apache.maven.artifact.Artifact managed = project
            .getManagedVersionMap()
            .get(group + ":" + name + ":jar");
        return managed != null ? managed.getVersion() : "";
    }

    /** A sibling goes into the answer instead. */
    private boolean isStranger(DependencyNode node, List<DependencyNode> parents) {
        MavenProject sibling = node.getDependency() != null ? siblingOf(node.getArtifact()) : null;
        if (sibling != null && !sibling.getPackaging().equals("pom")) {
            answer.add("depends", sibling.getBasedir().getPath());
            if (node.getArtifact().getClassifier().equals("tests")) {
                answer.add("borrows", sibling.getBasedir().getPath());
            }
        }
        return sibling == null;
    }

    private MavenProject siblingOf(Artifact artifact) {
        for (MavenProject other : session.getProjects()) {
            if (
                other.getGroupId().equals(artifact.getGroupId()) &&
                other.getArtifactId().equals(artifact.getArtifactId()) &&
                other.getVersion().equals(artifact.getBaseVersion())
            ) {
                return other;
            }
        }
        return null;
    }
}
