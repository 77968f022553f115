package dev.muster.nacos.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.TSFBuilder;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.grpc.Intake;
import dev.muster.naming.Metadata;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.jackson.JacksonCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Reads and writes JSON. What is written is a {@link ByteString}, so that large parts can be shared without copying. */
public final class Json {
    public static final ByteString END_OBJECT = ByteString.copyFromUtf8("}");

    private static final int MAX_DEPTH = 32;
    private static final int MAX_TOKENS = 1_000_000;

    /** A factory remembers the last few thousand names that it has read, and clients choose those of their metadata. */
    private static final int MAX_REMEMBERED_NAME = 256;

    private static final JsonFactory FACTORY = factory(MAX_REMEMBERED_NAME).build();

    public interface Writer {
        void write(JsonGenerator out) throws IOException;
    }

    private Json() {}

    /** Throws a {@link Refusal} that names {@code what} unless the bytes are one JSON object. */
    public static Fields parse(byte[] json, String what) {
        try {
            try {
                return parse(FACTORY, json, what);
            } catch (StreamConstraintsException perhapsALongName) {
                return parse(
                        factory(Metadata.MAX_BYTES)
                                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                                .build(),
                        json,
                        what);
            }
        } catch (IOException | DecodeException e) {
            String detail = e instanceof JsonProcessingException syntax ? syntax.getOriginalMessage() : e.getMessage();
            throw Fault.INVALID.because(what + " is not valid JSON: " + detail);
        }
    }

    private static Fields parse(JsonFactory factory, byte[] json, String what) throws IOException {
        try (JsonParser parser = factory.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT)
                throw Fault.INVALID.because(what + " is not a JSON object");
            Map<String, Object> object = JacksonCodec.parseObject(parser);
            if (parser.nextToken() != null) throw Fault.INVALID.because(what + " has text after its JSON object");
            return new Fields(object);
        }
    }

    private static TSFBuilder<?, ?> factory(int maxNameLength) {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxTokenCount(MAX_TOKENS)
                        .maxStringLength(Intake.MAX_MESSAGE_BYTES)
                        .maxNameLength(maxNameLength)
                        .build());
    }

    public static ByteString value(Writer value) {
        ByteArrayBuilder bytes = new ByteArrayBuilder(null, 256);
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            out.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT);
            value.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return UnsafeByteOperations.unsafeWrap(bytes.toByteArray());
    }

    public static ByteString object(Writer members) {
        return value(out -> {
            out.writeStartObject();
            members.write(out);
            out.writeEndObject();
        });
    }

    /** An object with {@code members} and one more, whose value is JSON already. */
    public static ByteString object(Writer members, String name, ByteString json) {
        return start(members, name).concat(json).concat(END_OBJECT);
    }

    /** Such an object up to where the value of {@code name} begins. */
    public static ByteString start(Writer members, String name) {
        return value(out -> {
            out.writeStartObject();
            members.write(out);
            out.writeFieldName(name);
            out.writeRawValue("");
        });
    }

    /** Writes a value made of maps, lists, strings, numbers and booleans. */
    public static void field(JsonGenerator out, String name, Object value) throws IOException {
        out.writeFieldName(name);
        JacksonCodec.encodeJson(value, out);
    }

    /** Writes text that is UTF-8 already. */
    public static void text(JsonGenerator out, String name, ByteString utf8) throws IOException {
        out.writeFieldName(name);
        out.writeUTF8String(utf8.toByteArray(), 0, utf8.size());
    }
}
