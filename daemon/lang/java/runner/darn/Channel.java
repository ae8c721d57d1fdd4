package darn;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.reflect.Constructor;

/** The runner's end of proto/runner.md. Any thread may send. */
final class Channel {

    private static final int DESCRIPTOR = 3;

    private final BufferedReader in;
    private final OutputStream out;
    private final StringBuilder queued = new StringBuilder();

    /** Java has no public way to use an inherited descriptor, so java.io must be open to us. */
    Channel() throws ReflectiveOperationException {
        Constructor<FileDescriptor> wrap = FileDescriptor.class.getDeclaredConstructor(int.class);
        wrap.setAccessible(true);
        FileDescriptor socket = wrap.newInstance(DESCRIPTOR);
        in = new BufferedReader(new InputStreamReader(new FileInputStream(socket), UTF_8), 1 << 16);
        out = new FileOutputStream(socket);
    }

    /** Null once the daemon has gone. */
    Message receive() throws IOException {
        String line = in.readLine();
        return line == null ? null : (Message) Json.parse(line);
    }

    /** Holds an event back until the next is sent. */
    synchronized void queue(Message event) {
        Json.write(event, queued);
        queued.append('\n');
    }

    /** Lone surrogates, which the daemon's parser refuses, are encoded as question marks. */
    synchronized void send(Message event) {
        queue(event);
        try {
            out.write(queued.toString().getBytes(UTF_8));
        } catch (IOException gone) {
            Runtime.getRuntime().halt(0);
        }
        queued.setLength(0);
    }
}
