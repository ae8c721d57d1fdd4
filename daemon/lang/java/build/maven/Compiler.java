package darn.maven;

import java.util.ArrayList;
import java.util.List;
import org.apache.maven.MavenExecutionException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What maven-compiler-plugin would tell javac. */
final class Compiler {

    private Compiler() {}

    static void describe(
        Configuration main,
        Configuration tests,
        Dependencies dependencies,
        Answer answer
    ) throws MavenExecutionException {
        String encoding = main.text("encoding", "encoding");
        answer.set(
            "encoding",
            encoding != null ? encoding : main.text("", "project.build.sourceEncoding")
        );

        String release = level(main, tests, "release", "testRelease");
        String source = level(main, tests, "source", "testSource");
        answer.set("release", release);
        answer.set("source", source);
        answer.addAll("compiler_options", options(main));
        answer.addAll("uncompiled", main.list("excludes"));
        answer.addAll("uncompiled", tests.list("testExcludes"));

        for (Xpp3Dom path : main.children("annotationProcessorPaths")) {
            answer.addAll(
                "processor_path",
                dependencies.resolve(
                    main.valueOf(path.getChild("groupId")),
                    main.valueOf(path.getChild("artifactId")),
                    main.valueOf(path.getChild("classifier")),
                    main.valueOf(path.getChild("version"))
                )
            );
        }
    }

    /** A module is compiled at one level, and its tests may be written for a later one. */
    private static String level(
        Configuration main,
        Configuration tests,
        String name,
        String ofTests
    ) {
        String level = tests.text(ofTests, "maven.compiler." + ofTests);
        level = level != null ? level : tests.text(name, "maven.compiler." + name);
        return level != null ? level : main.text(name, null);
    }

    private static List<String> options(Configuration main) {
        List<String> options = new ArrayList<>();
        main.children("compilerArgs").forEach(argument -> options.add(main.valueOf(argument)));
        options.removeIf(String::isEmpty);
        options.addAll(main.words("compilerArgument", null));
        if (main.isOn("parameters", "maven.compiler.parameters")) {
            options.add("-parameters");
        }
        if (main.isOn("enablePreview", "maven.compiler.enablePreview")) {
            options.add("--enable-preview");
        }
        if ("none".equals(main.text("proc", "maven.compiler.proc"))) {
            options.add("-proc:none");
        }
        if (!main.list("annotationProcessors").isEmpty()) {
            options.add("-processor");
            options.add(String.join(",", main.list("annotationProcessors")));
        }
        return options;
    }
}
