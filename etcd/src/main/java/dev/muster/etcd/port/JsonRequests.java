package dev.muster.etcd.port;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.regex.Pattern;

/**
 * Turns a request's JSON into protobuf. It is sifted first, for two faults of protobuf's parser: told to ignore unknown
 * fields, as etcd does, it also drops a misspelled enum; and it computes for minutes over a long number or a large exponent.
 */
final class JsonRequests {
    private static final Pattern NUMBER_OR_NAME =
            Pattern.compile("-?\\d{1,20}(\\.\\d{1,20})?([eE]\\+?\\d{1,2})?|[A-Za-z_]{1,40}");
    private static final int MAX_PROBLEM = 200;

    private JsonRequests() {}

    /** Throws {@link StatusException}. */
    static ByteString parse(String json, Message empty) {
        try {
            Message.Builder message = empty.newBuilderForType();
            JsonFormat.parser()
                    .merge(
                            sift(new JsonObject(json), empty.getDescriptorForType())
                                    .encode(),
                            message);
            return message.build().toByteString();
        } catch (InvalidProtocolBufferException | DecodeException e) {
            throw unreadable(String.valueOf(e.getMessage()));
        }
    }

    private static JsonObject sift(JsonObject given, Descriptor type) {
        JsonObject known = new JsonObject();
        for (FieldDescriptor field : type.getFields()) {
            Object value = given.getValue(field.getName());
            if (value == null) value = given.getValue(field.getJsonName());
            if (value != null) known.put(field.getName(), sift(value, field));
        }
        return known;
    }

    private static Object sift(Object value, FieldDescriptor field) {
        if (value instanceof JsonArray list) {
            JsonArray sifted = new JsonArray();
            for (Object item : list) {
                if (item == null) throw unreadable(field.getName() + " holds a null");
                sifted.add(sift(item, field));
            }
            return sifted;
        }
        return switch (field.getJavaType()) {
            case MESSAGE -> value instanceof JsonObject inner ? sift(inner, field.getMessageType()) : value;
            case STRING, BYTE_STRING, BOOLEAN -> value;
            default -> {
                if (!NUMBER_OR_NAME.matcher(value.toString()).matches())
                    throw unreadable(field.getName() + " is not a number that it can hold");
                yield value.toString();
            }
        };
    }

    private static StatusException unreadable(String problem) {
        return Status.INVALID_ARGUMENT.because(
                "the body cannot be read: " + problem.substring(0, Math.min(problem.length(), MAX_PROBLEM)));
    }
}
