package dev.muster.naming;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An immutable string map packed into one array, because a node holds a million of them. */
public final class Metadata {
    /** Keys and values together, in UTF-8. */
    public static final int MAX_BYTES = 64 * 1024;

    public static final Metadata EMPTY = new Metadata(new byte[0]);

    private final byte[] packed;

    private Metadata(byte[] packed) {
        this.packed = packed;
    }

    /** Throws {@link NamingException} beyond {@link #MAX_BYTES}. */
    public static Metadata of(Map<String, String> entries) {
        return pack(entries, MAX_BYTES);
    }

    private static Metadata pack(Map<String, String> entries, int maxBytes) {
        if (entries.isEmpty()) return EMPTY;
        List<byte[]> strings = new ArrayList<>(2 * entries.size());
        new TreeMap<>(entries).forEach((key, value) -> {
            strings.add(key.getBytes(UTF_8));
            strings.add(value.getBytes(UTF_8));
        });
        int textBytes = 0;
        int packedBytes = 0;
        for (byte[] string : strings) {
            textBytes += string.length;
            packedBytes += CodedOutputStream.computeByteArraySizeNoTag(string);
        }
        if (textBytes > maxBytes) {
            throw NamingException.invalid("metadata has " + textBytes + " bytes; the limit is " + maxBytes);
        }
        byte[] packed = new byte[packedBytes];
        CodedOutputStream out = CodedOutputStream.newInstance(packed);
        try {
            for (byte[] string : strings) out.writeByteArrayNoTag(string);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Metadata(packed);
    }

    /** The inverse of {@link #toBytes}. */
    public static Metadata fromBytes(ByteString bytes) {
        return bytes.isEmpty() ? EMPTY : new Metadata(bytes.toByteArray());
    }

    /** Whether {@link #fromBytes} would give metadata that can be read. */
    public static boolean isWellFormed(ByteString bytes) {
        CodedInputStream in = bytes.newCodedInput();
        try {
            while (!in.isAtEnd()) {
                in.skipRawBytes(in.readRawVarint32());
                in.skipRawBytes(in.readRawVarint32());
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    public ByteString toBytes() {
        return UnsafeByteOperations.unsafeWrap(packed);
    }

    /** In bytes: a little more than its keys and values. */
    public int size() {
        return packed.length;
    }

    /** These entries and those of {@code others}, which win. The result may exceed {@link #MAX_BYTES}. */
    public Metadata with(Metadata others) {
        if (others.size() == 0) return this;
        if (size() == 0) return others;
        Map<String, String> entries = toMap();
        entries.putAll(others.toMap());
        return pack(entries, Integer.MAX_VALUE);
    }

    public Metadata without(Set<String> keys) {
        if (keys.isEmpty()) return this;
        Map<String, String> entries = toMap();
        entries.keySet().removeIf(keys::contains);
        return pack(entries, Integer.MAX_VALUE);
    }

    /** A fresh map, in key order. */
    public Map<String, String> toMap() {
        Map<String, String> entries = new LinkedHashMap<>();
        CodedInputStream in = CodedInputStream.newInstance(packed);
        try {
            while (!in.isAtEnd()) entries.put(in.readString(), in.readString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return entries;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Metadata that && Arrays.equals(packed, that.packed);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(packed);
    }

    @Override
    public String toString() {
        return toMap().toString();
    }
}
