package dev.muster.consensus;

import com.google.protobuf.ByteString;
import dev.muster.cluster.Peer;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Remembers every command with its stamp. The command "boom" throws, and "future" is of a format that no node has. */
final class Journal implements StateMachine<Long> {
    record Line(String text, Stamp stamp) {}

    private final int id;
    private final List<Line> lines = new ArrayList<>();
    volatile boolean restored;
    volatile long backupRestoredMs;

    Journal(int id) {
        this.id = id;
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public int format(ByteString command) {
        return Peer.LOG_FORMAT + (command.toStringUtf8().equals("future") ? 1 : 0);
    }

    @Override
    public synchronized Long apply(ByteString command, Stamp stamp) {
        String text = command.toStringUtf8();
        if (text.equals("boom")) throw new IllegalStateException("planted fault");
        lines.add(new Line(text, stamp));
        return stamp.index();
    }

    synchronized List<Line> lines() {
        return List.copyOf(lines);
    }

    List<String> texts() {
        return lines().stream().map(Line::text).toList();
    }

    @Override
    public void restoredFromBackup(long timeMs) {
        backupRestoredMs = timeMs;
    }

    @Override
    public Image capture() {
        List<Line> captured = lines();
        return out -> {
            DataOutputStream data = new DataOutputStream(out);
            data.writeInt(captured.size());
            for (Line line : captured) {
                byte[] text = line.text().getBytes(StandardCharsets.UTF_8);
                data.writeInt(text.length);
                data.write(text);
                data.writeLong(line.stamp().index());
                data.writeLong(line.stamp().timeMs());
            }
        };
    }

    @Override
    public synchronized void restore(InputStream image) throws IOException {
        DataInputStream data = new DataInputStream(image);
        lines.clear();
        for (int left = data.readInt(); left > 0; left--) {
            String text = new String(data.readNBytes(data.readInt()), StandardCharsets.UTF_8);
            lines.add(new Line(text, new Stamp(data.readLong(), data.readLong())));
        }
        restored = true;
    }
}
