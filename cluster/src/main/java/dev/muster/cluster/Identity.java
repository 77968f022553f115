package dev.muster.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Who this node is: ids kept in its data folder, and one for this start. Any thread. */
public final class Identity {
    private static final String FILE = "identity";
    private static final String FORMAT = "1";
    private static final String NONE = "none";

    private final Path folder;
    private final NodeId nodeId;
    private final long runId = RandomIds.next();
    private volatile @Nullable ClusterId clusterId;

    private Identity(Path folder, NodeId nodeId, @Nullable ClusterId clusterId) {
        this.folder = folder;
        this.nodeId = nodeId;
        this.clusterId = clusterId;
    }

    /**
     * Reads the folder's identity, or durably gives it a new one. The caller keeps other processes out of the folder.
     *
     * @throws IOException also if the file is damaged: a new id beside old data would make another node of this one
     */
    public static Identity open(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        if (Files.notExists(file)) {
            Files.createDirectories(folder);
            sync(folder.resolve(".."));
            var identity = new Identity(folder, NodeId.random(), null);
            identity.store(NONE);
            return identity;
        }
        try {
            var fields = new Properties();
            fields.load(new StringReader(Files.readString(file, ISO_8859_1)));
            String format = field(fields, "format");
            if (!format.equals(FORMAT)) {
                throw new IOException(
                        "%s has format %s, and this version of Muster reads format %s".formatted(file, format, FORMAT));
            }
            String node = field(fields, "node");
            String cluster = field(fields, "cluster");
            if (!field(fields, "checksum").equals(checksum(node, cluster))) {
                throw new IllegalArgumentException("its checksum does not match");
            }
            return new Identity(folder, NodeId.parse(node), cluster.equals(NONE) ? null : ClusterId.parse(cluster));
        } catch (IllegalArgumentException e) {
            throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
    }

    public NodeId nodeId() {
        return nodeId;
    }

    /** Differs at every start. It is random, so it says nothing about which start came later. */
    public long runId() {
        return runId;
    }

    /** Empty until the cluster is founded or joined. */
    public Optional<ClusterId> clusterId() {
        return Optional.ofNullable(clusterId);
    }

    /** Blocks until the id is durable. From then on, nodes that have another id are refused. */
    public synchronized void setClusterId(ClusterId id) throws IOException {
        store(id.toString());
        clusterId = id;
    }

    private void store(String cluster) throws IOException {
        String text = "format=" + FORMAT + "\nnode=" + nodeId + "\ncluster=" + cluster + "\nchecksum="
                + checksum(nodeId.toString(), cluster) + "\n";
        Path draft = folder.resolve(FILE + ".new");
        Files.writeString(draft, text, ISO_8859_1, CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        Files.move(draft, folder.resolve(FILE), ATOMIC_MOVE);
        sync(folder);
    }

    private static void sync(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        }
    }

    private static String field(Properties fields, String name) {
        String value = fields.getProperty(name);
        if (value == null) {
            throw new IllegalArgumentException("it has no '" + name + "' line");
        }
        return value.strip();
    }

    private static String checksum(String node, String cluster) {
        var crc = new CRC32C();
        crc.update((node + " " + cluster).getBytes(ISO_8859_1));
        return Long.toHexString(crc.getValue());
    }
}
