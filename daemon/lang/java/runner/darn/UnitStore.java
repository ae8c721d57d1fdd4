package darn;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Units on disk, by content, for all the workspace's runners. Each source has a folder, which keeps
 * its last few. A file that is damaged or cannot be written only costs a compilation.
 */
final class UnitStore {

    private static final int KEPT = 12;

    private final File home = new File(System.getenv("DARN_SCRATCH"), "java");

    private File folderOf(String path) {
        return new File(home, Long.toHexString(new Digest().add(path).value()));
    }

    /** Null if there is none. */
    Unit load(String path, long key) {
        File file = new File(folderOf(path), Long.toHexString(key));
        if (!file.exists()) {
            return null;
        }
        try (DataInputStream in = new DataInputStream(new FileInputStream(file))) {
            long sum = in.readLong();
            byte[] body = in.readAllBytes();
            return new Digest().add(body).value() == sum
                ? read(new Unit(path, key), new ByteArrayInputStream(body))
                : null;
        } catch (IOException damaged) {
            return null;
        }
    }

    void save(Unit unit) {
        File folder = folderOf(unit.path);
        File draft = new File(folder, "draft" + ThreadLocalRandom.current().nextLong());
        if (!folder.mkdirs()) {
            prune(folder);
        }
        try (DataOutputStream out = new DataOutputStream(new FileOutputStream(draft))) {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            write(unit, body);
            out.writeLong(new Digest().add(body.toByteArray()).value());
            body.writeTo(out);
        } catch (IOException full) {
            draft.delete();
        }
        draft.renameTo(new File(folder, Long.toHexString(unit.key)));
    }

    private static void prune(File folder) {
        File[] files = folder.listFiles();
        if (files == null || files.length < KEPT) {
            return;
        }
        TreeMap<Long, File> byAge = new TreeMap<>();
        Arrays.stream(files).forEach(file -> byAge.put(file.lastModified(), file));
        byAge
            .values()
            .stream()
            .limit(files.length - KEPT + 1L)
            .forEach(File::delete);
    }

    private static void write(Unit unit, OutputStream stream) throws IOException {
        DataOutputStream out = new DataOutputStream(stream);
        out.writeLong(unit.signature);
        out.writeInt(unit.probe);
        out.writeBoolean(unit.stateful);
        out.writeInt(unit.uses.size());
        for (Map.Entry<String, Long> use : unit.uses.entrySet()) {
            out.writeUTF(use.getKey());
            out.writeLong(use.getValue());
            out.writeBoolean(unit.constants.contains(use.getKey()));
        }
        writeFiles(unit.classes, out);
        writeFiles(unit.resources, out);
    }

    private static void writeFiles(Map<String, byte[]> files, DataOutputStream out)
        throws IOException {
        out.writeInt(files.size());
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            out.writeUTF(file.getKey());
            out.writeInt(file.getValue().length);
            out.write(file.getValue());
        }
    }

    private static Unit read(Unit unit, InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        unit.signature = in.readLong();
        unit.probe = in.readInt();
        unit.stateful = in.readBoolean();
        for (int left = in.readInt(); left > 0; left--) {
            String path = in.readUTF();
            unit.uses.put(path, in.readLong());
            if (in.readBoolean()) {
                unit.constants.add(path);
            }
        }
        readFiles(unit.classes, in);
        readFiles(unit.resources, in);
        return unit;
    }

    private static void readFiles(Map<String, byte[]> files, DataInputStream in)
        throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            files.put(in.readUTF(), in.readNBytes(in.readInt()));
        }
    }
}
