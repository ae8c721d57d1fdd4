package darn;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** A 64-bit hash, from two checksums that are quick even in a JVM that has just started. */
final class Digest {

    private final CRC32 low = new CRC32();
    private final CRC32C high = new CRC32C();

    Digest add(byte[] bytes) {
        low.update(bytes);
        high.update(bytes);
        return this;
    }

    Digest add(Object text) {
        return add((text + "\0").getBytes(StandardCharsets.UTF_8));
    }

    long value() {
        return (high.getValue() << Integer.SIZE) | low.getValue();
    }
}
