package dev.muster.etcd.port;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FarewellTest {
    private static final byte[] PREFACE_AND_SETTINGS =
            "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0".getBytes(US_ASCII);
    private static final int HEADER_BYTES = 9;
    private static final int SETTINGS = 4;
    private static final int GOAWAY = 7;

    @TempDir
    Path folder;

    private record Frame(int type, boolean acknowledges, ByteBuffer payload) {}

    @Test
    void aClientThatAnswersNoPingIsToldThatNoneOfItsCallsWasTaken() throws IOException {
        try (Socket client = new Socket()) {
            try (Gateway node = new Gateway(folder, false, null)) {
                client.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), node.port));
                client.setSoTimeout(60_000);
                client.getOutputStream().write(PREFACE_AND_SETTINGS);
                Frame frame;
                do frame = read(client.getInputStream());
                while (frame.type != SETTINGS || !frame.acknowledges);
                node.stopServing();
            }

            List<Integer> lastStreams = new ArrayList<>();
            for (Frame frame; (frame = read(client.getInputStream())) != null; ) {
                if (frame.type == GOAWAY) lastStreams.add(frame.payload.getInt());
            }
            assertThat(lastStreams).containsExactly(Integer.MAX_VALUE, 0);
        }
    }

    /** Null at the end of the connection. */
    private static Frame read(InputStream in) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(in.readNBytes(HEADER_BYTES));
        if (!header.hasRemaining()) return null;
        int lengthAndType = header.getInt();
        return new Frame(
                lengthAndType & 0xff, (header.get() & 1) == 1, ByteBuffer.wrap(in.readNBytes(lengthAndType >>> 8)));
    }
}
