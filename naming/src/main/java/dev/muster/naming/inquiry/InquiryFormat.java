package dev.muster.naming.inquiry;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import dev.muster.naming.Change;
import dev.muster.naming.Client;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.format.Inquiry;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Converts between what nodes find and the messages that carry it. */
final class InquiryFormat {
    private InquiryFormat() {}

    static <T> T parse(Parser<T> parser, ByteString bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Inquiry.Tie encode(Tie tie) {
        Client client = tie.client();
        Inquiry.Tie.Builder message = Inquiry.Tie.newBuilder()
                .setClientId(client.id())
                .setClientKind(client.kind().name())
                .setIp(client.ip())
                .setPort(client.port())
                .setApp(client.app())
                .setAgent(client.agent());
        if (tie.service() != null) message.setService(InstanceFormat.encode(tie.service()));
        if (tie.instance() != null) message.setInstance(InstanceFormat.encode(tie.instance()));
        return message.build();
    }

    static Tie decode(String node, Inquiry.Tie tie) {
        return new Tie(
                node,
                new Client(
                        tie.getClientId(),
                        Client.Kind.valueOf(tie.getClientKind()),
                        tie.getIp(),
                        tie.getPort(),
                        tie.getApp(),
                        tie.getAgent()),
                tie.hasService() ? InstanceFormat.decode(tie.getService()) : null,
                tie.hasInstance() ? InstanceFormat.decode(tie.getInstance()) : null);
    }

    static Inquiry.Change encode(Change change) {
        Inquiry.Change.Builder message = Inquiry.Change.newBuilder()
                .setTimeMs(change.timeMs())
                .setKind(change.kind().name())
                .setCause(change.cause().name())
                .setDetail(change.detail());
        if (change.instance() != null) message.setInstance(InstanceFormat.encode(change.instance()));
        return message.build();
    }

    /** Empty for a kind or cause of a newer version. */
    static Optional<Change> decode(Inquiry.Change change) {
        try {
            return Optional.of(new Change(
                    change.getTimeMs(),
                    Change.Kind.valueOf(change.getKind()),
                    Change.Cause.valueOf(change.getCause()),
                    change.hasInstance() ? InstanceFormat.decode(change.getInstance()) : null,
                    change.getDetail()));
        } catch (IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }
}
