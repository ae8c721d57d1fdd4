package darn.maven;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
import org.eclipse.aether.graph.DependencyFilter;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

/** One project's dependencies. Those that the same build makes are named, and never looked for. */
final class Dependencies {
  private final MavenSession session;
  private final MavenProject project;
  private final ProjectDependenciesResolver resolver;
  private final RepositorySystem repositories;

  Dependencies(
      MavenSession session,
      MavenProject project,
      ProjectDependenciesResolver resolver,
      RepositorySystem repositories) {
    this.session = session;
    this.project = project;
    this.resolver = resolver;
    this.repositories = repositories;
  }

  /** Each of `excluded` is GROUP:ARTIFACT. */
  void describe(Answer answer, List<String> excluded) throws MavenExecutionException {
    Set<String> siblings = new LinkedHashSet<>();
    DefaultDependencyResolutionRequest request =
        new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
    request.setResolutionFilter(strangersOnly(siblings));
    try {
      for (Dependency dependency : resolver.resolve(request).getResolvedDependencies()) {
        Artifact artifact = dependency.getArtifact();
        if (artifact.getExtension().equals("jar")
            && !excluded.contains(artifact.getGroupId() + ":" + artifact.getArtifactId())) {
          answer.add("classpath", artifact.getFile().getPath());
        }
      }
    } catch (DependencyResolutionException e) {
      throw new MavenExecutionException(e.getMessage(), e);
    }
    answer.addAll("depends", siblings);
  }

  /** An artifact and all that it needs. Without a version it has the one that the project manages. */
  List<String> resolve(String group, String name, String classifier, String version, Answer answer)
      throws MavenExecutionException {
    Artifact artifact =
        new DefaultArtifact(
            group, name, classifier, "jar", version.isEmpty() ? managed(group, name) : version);
    CollectRequest collection =
        new CollectRequest(
            new Dependency(artifact, "runtime"), project.getRemoteProjectRepositories());
    Set<String> siblings = new LinkedHashSet<>();
    List<String> files = new ArrayList<>();
    try {
      DependencyRequest request = new DependencyRequest(collection, strangersOnly(siblings));
      for (ArtifactResult result :
          repositories
              .resolveDependencies(session.getRepositorySession(), request)
              .getArtifactResults()) {
        files.add(result.getArtifact().getFile().getPath());
      }
    } catch (org.eclipse.aether.resolution.DependencyResolutionException e) {
      throw new MavenExecutionException(e.getMessage(), e);
    }
    answer.addAll("depends", siblings);
    return files;
  }

  private String managed(String group, String name) {
    org.apache.maven.artifact.Artifact managed =
        project.getManagedVersionMap().get(group + ":" + name + ":jar");
    return managed != null ? managed.getVersion() : "";
  }

  private DependencyFilter strangersOnly(Set<String> siblings) {
    return (node, parents) -> {
      MavenProject sibling = node.getDependency() != null ? siblingOf(node.getArtifact()) : null;
      if (sibling != null && !sibling.getPackaging().equals("pom")) {
        siblings.add(sibling.getBasedir().getPath());
      }
      return sibling == null;
    };
  }

  private MavenProject siblingOf(Artifact artifact) {
    for (MavenProject other : session.getProjects()) {
      if (other.getGroupId().equals(artifact.getGroupId())
          && other.getArtifactId().equals(artifact.getArtifactId())
          && other.getVersion().equals(artifact.getBaseVersion())) {
        return other;
      }
    }
    return null;
  }
}
