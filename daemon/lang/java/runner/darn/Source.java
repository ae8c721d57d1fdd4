package darn;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A source file of the view. It is read when first needed, and again after forget(). */
final class Source {

    private final String path;
    private final Path file;
    private final Layout.Root root;
    private byte[] bytes;
    private long hash;

    Source(String path, Path file, Layout.Root root) {
        this.path = path;
        this.file = file;
        this.root = root;
    }

    /** As the protocol names it. */
    String path() {
        return path;
    }

    Path file() {
        return file;
    }

    boolean isGenerated() {
        return root.generated();
    }

    /** The name of the class that it would be looked for by, without the package. */
    String stem() {
        return path.substring(path.lastIndexOf('/') + 1, path.length() - ".java".length());
    }

    void forget() {
        bytes = null;
    }

    private byte[] bytes() {
        if (bytes == null) {
            try {
                bytes = Files.readAllBytes(file);
            } catch (IOException e) {
                throw Refusal.broken("cannot read " + path + ": " + e, List.of());
            }
            hash = new Digest().add(root.encoding()).add(bytes).value();
        }
        return bytes;
    }

    long hash() {
        bytes();
        return hash;
    }

    /** A byte order mark, which javac would refuse, is left out. */
    String text() {
        byte[] all = bytes();
        boolean marked =
            all.length >= 3 &&
            all[0] == (byte) 0xEF &&
            all[1] == (byte) 0xBB &&
            all[2] == (byte) 0xBF;
        return marked
            ? new String(all, 3, all.length - 3, StandardCharsets.UTF_8)
            : new String(all, root.encoding());
    }
}
