package dev.muster.nacos.grpc;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import dev.muster.grpc.Buffers;
import dev.muster.grpc.Call;
import dev.muster.nacos.format.Envelope;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;

/** One Nacos message: the name of its type, and its JSON. */
record Message(String type, ByteString json) {
    private static final Parser<Envelope.Payload> PARSER = DiscardUnknownFieldsParser.wrap(Envelope.Payload.parser());
    private static final Parser<Envelope.Credentials> CREDENTIALS =
            DiscardUnknownFieldsParser.wrap(Envelope.Credentials.parser());
    private static final String TOKEN = "accessToken";
    private static final int SMALL_BYTES = 64 * 1024;

    /** A message that was received, with the address that its sender claims. */
    record Received(Message message, String clientIp, ByteString payload) {
        String token() {
            return header(TOKEN);
        }

        /** Empty if there is none. Parses the payload again. */
        String header(String name) {
            try {
                for (Envelope.Header header :
                        CREDENTIALS.parseFrom(payload).getHead().getHeadersList()) {
                    if (header.getName().size() == name.length()
                            && header.getName().toStringUtf8().equalsIgnoreCase(name))
                        return header.getValue().toStringUtf8();
                }
                return "";
            } catch (InvalidProtocolBufferException e) {
                return "";
            }
        }
    }

    /** Throws a {@link Refusal} for bytes that are no message. */
    static Received decode(ByteString payload) {
        Envelope.Payload parsed;
        try {
            parsed = PARSER.parseFrom(payload);
        } catch (InvalidProtocolBufferException e) {
            throw Fault.INVALID.because("a gRPC message is not a Nacos Payload: " + e.getMessage());
        }
        return new Received(
                new Message(parsed.getHead().getType(), parsed.getBody().getJson()),
                parsed.getHead().getClientIp(),
                payload);
    }

    static Message push(String type, long id, Json.Writer members) {
        return new Message(type, Json.object(out -> {
            pushHead(out, id);
            members.write(out);
        }));
    }

    /** The members that every push has. The Rust client reads none without {@code headers}. */
    static void pushHead(JsonGenerator out, long id) throws IOException {
        out.writeStringField("requestId", Long.toString(id));
        headers(out);
    }

    static void headers(JsonGenerator out) throws IOException {
        Json.field(out, "headers", Map.of());
    }

    /** Throws a {@link dev.muster.nacos.wire.Refusal} unless the body is a JSON object. */
    Fields fields() {
        return Json.parse(json.toByteArray(), "the body of " + Refusal.quote(type));
    }

    /** Whether parsing it is more work than a caller without a login may ask for. */
    boolean isLarge() {
        return json.size() > SMALL_BYTES;
    }

    /** As a gRPC frame. Only what precedes the JSON is encoded here, so that a large body is shared and not copied. */
    Buffer frame() {
        Envelope.Head head = Envelope.Head.newBuilder().setType(type).build();
        int bodyBytes = CodedOutputStream.computeBytesSize(Envelope.Body.JSON_FIELD_NUMBER, json);
        int payloadBytes = CodedOutputStream.computeMessageSize(Envelope.Payload.HEAD_FIELD_NUMBER, head)
                + CodedOutputStream.computeTagSize(Envelope.Payload.BODY_FIELD_NUMBER)
                + CodedOutputStream.computeUInt32SizeNoTag(bodyBytes)
                + bodyBytes;
        byte[] start = new byte[Call.FRAME_HEADER_BYTES + payloadBytes - json.size()];
        ByteBuffer.wrap(start).putInt(1, payloadBytes);
        CodedOutputStream out =
                CodedOutputStream.newInstance(start, Call.FRAME_HEADER_BYTES, start.length - Call.FRAME_HEADER_BYTES);
        try {
            out.writeMessage(Envelope.Payload.HEAD_FIELD_NUMBER, head);
            out.writeTag(Envelope.Payload.BODY_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
            out.writeUInt32NoTag(bodyBytes);
            out.writeTag(Envelope.Body.JSON_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
            out.writeUInt32NoTag(json.size());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Buffers.of(UnsafeByteOperations.unsafeWrap(start).concat(json));
    }
}
