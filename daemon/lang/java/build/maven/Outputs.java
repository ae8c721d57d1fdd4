package darn.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.model.Build;
import org.apache.maven.model.Resource;
import org.apache.maven.project.MavenProject;

/** Tells a project's own roots from generated ones, and copies those out of the passing view. */
final class Outputs {

    private static final FileTime STARTED = FileTime.fromMillis(System.currentTimeMillis());

    private Outputs() {}

    /** Generators then leave nothing stale, and a `mvn clean` outside takes nothing from them. */
    static void clear(MavenProject project) throws IOException {
        Path output = Paths.get(project.getBuild().getDirectory());
        Path view = Paths.get(System.getenv("DARN_ROOT"));
        if (
            Files.exists(output) &&
            output.toRealPath().startsWith(view) &&
            !project.getBasedir().toPath().startsWith(output)
        ) {
            List<Path> paths = walk(output);
            Collections.reverse(paths);
            for (Path path : paths) {
                Files.delete(path);
            }
        }
    }

    static void describe(MavenProject project, Answer answer) throws IOException {
        Build build = project.getBuild();
        for (String root : project.getCompileSourceRoots()) {
            addRoot(project, answer, root, "sources", "generated");
        }
        for (String root : project.getTestCompileSourceRoots()) {
            addRoot(project, answer, root, "tests", "tests");
        }
        for (Resource added : project.getResources()) {
            addResources(project, answer, added, "resources");
        }
        for (Resource added : project.getTestResources()) {
            addResources(project, answer, added, "test_resources");
        }
        if (answer.has("generates")) {
            keep(answer, "resources", Paths.get(build.getOutputDirectory()));
            keep(answer, "test_resources", Paths.get(build.getTestOutputDirectory()));
        }
    }

    /** Whether a folder lies in the project's build folder. */
    static boolean holds(MavenProject project, String folder) {
        Path path = project.getBasedir().toPath().resolve(folder).normalize();
        return path.startsWith(project.getBuild().getDirectory());
    }

    /** Whether a resource is on the class path just as it lies. */
    static boolean isPlain(Resource resource) {
        return (
            !resource.isFiltering() &&
            resource.getTargetPath() == null &&
            resource.getIncludes().isEmpty() &&
            resource.getExcludes().isEmpty()
        );
    }

    private static void addResources(
        MavenProject project,
        Answer answer,
        Resource resource,
        String member
    ) throws IOException {
        if (isPlain(resource)) {
            addRoot(project, answer, resource.getDirectory(), member, member);
        }
    }

    private static void addRoot(
        MavenProject project,
        Answer answer,
        String folder,
        String own,
        String generated
    ) throws IOException {
        Path root = project.getBasedir().toPath().resolve(folder);
        boolean isOutput = holds(project, folder);
        if (answer.has("generates") && (isOutput || isAllNew(root))) {
            keep(answer, generated, root);
        } else if (!isOutput) {
            answer.add(own, root.toString());
        }
    }

    private static boolean isAllNew(Path root) throws IOException {
        boolean any = false;
        for (Path path : walk(root)) {
            if (Files.isRegularFile(path)) {
                if (Files.getLastModifiedTime(path).compareTo(STARTED) < 0) {
                    return false;
                }
                any = true;
            }
        }
        return any;
    }

    private static void keep(Answer answer, String member, Path root) throws IOException {
        if (!Files.isDirectory(root)) {
            return;
        }
        Path copy = Files.createTempDirectory(Paths.get(System.getenv("DARN_KEEP")), member);
        for (Path path : walk(root)) {
            if (!path.equals(root)) {
                Files.copy(path, copy.resolve(root.relativize(path)));
            }
        }
        answer.add(member, copy.toString());
    }

    private static List<Path> walk(Path root) throws IOException {
        try (Stream<Path> paths = Files.exists(root) ? Files.walk(root) : Stream.empty()) {
            return paths.collect(Collectors.toList());
        }
    }
}
