package darn;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import javax.tools.SimpleJavaFileObject;

/** A file that the compiler reads or writes, and that is never on a disk. */
final class MemoryFile extends SimpleJavaFileObject {

    /** A class's binary name, or a resource's path. */
    final String name;

    /** The path of the workspace's source that it is, or was compiled from; else null. */
    final String origin;

    private Supplier<String> text;
    private byte[] bytes;

    MemoryFile(String name, Kind kind, String origin, byte[] bytes) {
        super(uriOf(kind == Kind.OTHER ? name : name.replace('.', '/') + kind.extension), kind);
        this.name = name;
        this.origin = origin;
        this.bytes = bytes;
    }

    static MemoryFile ofSource(String name, String origin, Supplier<String> text) {
        MemoryFile file = new MemoryFile(name, Kind.SOURCE, origin, null);
        file.text = text;
        return file;
    }

    private static URI uriOf(String path) {
        try {
            return new URI("memory", null, "/" + path, null);
        } catch (URISyntaxException impossible) {
            throw new IllegalArgumentException(impossible);
        }
    }

    /** Null until it has been written. */
    byte[] bytes() {
        return bytes;
    }

    @Override
    public String getCharContent(boolean ignoreEncodingErrors) throws IOException {
        return text != null
            ? text.get()
            : new String(openInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    @Override
    public InputStream openInputStream() throws IOException {
        if (bytes == null) {
            throw new FileNotFoundException(name);
        }
        return new ByteArrayInputStream(bytes);
    }

    @Override
    public OutputStream openOutputStream() {
        return new ByteArrayOutputStream() {
            @Override
            public void close() {
                bytes = toByteArray();
            }
        };
    }

    @Override
    public Writer openWriter() {
        return new OutputStreamWriter(openOutputStream(), StandardCharsets.UTF_8);
    }
}
