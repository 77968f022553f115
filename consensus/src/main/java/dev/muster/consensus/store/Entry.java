package dev.muster.consensus.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.consensus.proto.Members;
import java.nio.file.Path;

/** One entry of the write-ahead log. Its data is a {@code Batch} or {@code Members} message, as its kind says. */
public record Entry(long index, long term, Kind kind, ByteString data) {
    /** Of an entry of that kind. */
    public Members members() {
        try {
            return Members.parseFrom(data);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("entry " + index + " lists no members", e);
        }
    }

    /** An entry whose checksum holds. */
    static Entry read(Path file, long index, long term, byte code, ByteString data) throws StorageException {
        Entry entry = new Entry(index, term, Kind.of(code, file), data);
        try {
            if (entry.kind == Kind.MEMBERS) entry.members();
        } catch (IllegalStateException e) {
            throw StorageException.damaged(file, "entry " + index + " lists no members");
        }
        return entry;
    }

    /** Stored by code. */
    public enum Kind {
        BATCH(1),
        MEMBERS(2);

        final byte code;

        Kind(int code) {
            this.code = (byte) code;
        }

        private static Kind of(byte code, Path file) throws StorageException {
            if (code == BATCH.code) return BATCH;
            if (code == MEMBERS.code) return MEMBERS;
            throw StorageException.newer(file, "an entry of kind " + code);
        }
    }
}
