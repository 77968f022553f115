package dev.muster.nacos.http.config;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Questions;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.Gray;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.ConfigWatcher;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Json;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds out who listens to a config, or what the clients at an address listen to, on every node. */
public final class ListenerCensus {
    private static final String TOPIC = "config-listeners";

    /** This and the bound on a client's texts keep a node's answer within a message between nodes. */
    private static final int MAX_PER_NODE = 10_000;

    private static final int MAX_TEXT = 128;

    /**
     * One client listening to one config.
     *
     * @param md5 of what it holds
     * @param servedMd5 of what its node would give it now
     * @param grayName of that version
     */
    record Listening(
            String node, ConfigKey key, ConfigWatcher.Client client, String md5, String servedMd5, String grayName) {}

    /** It is truncated if some node has more listeners than it told. */
    record Result(List<Listening> listeners, boolean truncated, List<String> silentNodes) {}

    private ListenerCensus() {}

    /** Once for each node. */
    public static void answerOn(Questions questions, Vertx vertx, ConfigBackend backend) {
        questions.serve(
                TOPIC,
                question -> vertx.executeBlocking(() -> answer(question, backend), false)
                        .toCompletionStage()
                        .toCompletableFuture());
    }

    /** Of one config if there is a key, at one address if that is not empty. */
    static CompletableFuture<Questions.Answers> ask(Questions questions, @Nullable ConfigKey key, String ip) {
        return questions.askAll(TOPIC, Json.object(out -> {
            if (key != null) write(out, key);
            out.writeStringField("ip", ip);
        }));
    }

    /** Takes too long for an event loop. */
    static Result read(Questions.Answers answers, boolean wholeCluster) {
        List<Listening> listeners = new ArrayList<>();
        boolean truncated = false;
        for (Map.Entry<NodeAddress, ByteString> given : answers.given().entrySet()) {
            Fields answer = Json.parse(given.getValue().toByteArray(), "a node's listeners");
            truncated |= answer.bool("truncated", false);
            for (Fields one : answer.objects("listeners")) {
                var client = new ConfigWatcher.Client(
                        one.text("ip"),
                        one.text("tag"),
                        one.text("app"),
                        one.text("version"),
                        one.text("connectionId"));
                listeners.add(new Listening(
                        given.getKey().toString(),
                        key(one),
                        client,
                        one.text("md5"),
                        one.text("servedMd5"),
                        one.text("grayName")));
            }
            if (!wholeCluster) return new Result(listeners, truncated, List.of());
        }
        return new Result(
                listeners,
                truncated,
                answers.missing().keySet().stream().map(NodeAddress::toString).toList());
    }

    static void write(JsonGenerator out, Listening listening) throws IOException {
        ConfigWatcher.Client client = listening.client;
        write(out, listening.key);
        out.writeStringField("node", listening.node);
        out.writeStringField("ip", client.ip());
        out.writeStringField("tag", cut(client.tag()));
        out.writeStringField("app", cut(client.app()));
        out.writeStringField("version", cut(client.version()));
        out.writeStringField("connectionId", client.connectionId());
        out.writeStringField("md5", listening.md5);
        out.writeStringField("servedMd5", listening.servedMd5);
        out.writeStringField("grayName", listening.grayName);
    }

    private static ByteString answer(ByteString question, ConfigBackend backend) {
        Fields asked = Json.parse(question.toByteArray(), "the question");
        String ip = asked.text("ip");
        Map<ConfigKey, Set<ConfigListeners.Listener>> all = backend.listeners().byKey();
        ConfigIndex index = backend.store().index();
        List<Listening> found = new ArrayList<>();
        for (ConfigKey key : asked.has("dataId") ? Set.of(key(asked)) : all.keySet()) {
            for (ConfigListeners.Listener listener : all.getOrDefault(key, Set.of())) {
                if (found.size() > MAX_PER_NODE) break;
                if (listener instanceof ConfigWatcher watcher && (ip.isEmpty() || ip.equals(watcher.ip()))) {
                    Config served = index.servedTo(key, watcher.ip(), watcher.tag());
                    String grayName = served == null ? Gray.FORMAL : served.grayName();
                    found.add(new Listening(
                            "", key, watcher.client(), watcher.md5(), Config.md5OrEmpty(served), grayName));
                }
            }
        }
        List<Listening> told = found.subList(0, Math.min(found.size(), MAX_PER_NODE));
        return Json.object(
                out -> out.writeBooleanField("truncated", told.size() < found.size()),
                "listeners",
                Shapes.array(Shapes.objects(told, one -> out -> write(out, one))));
    }

    private static void write(JsonGenerator out, ConfigKey key) throws IOException {
        out.writeStringField("namespaceId", key.namespace());
        out.writeStringField("groupName", key.group());
        out.writeStringField("dataId", key.dataId());
    }

    private static ConfigKey key(Fields fields) {
        return new ConfigKey(fields.text("namespaceId"), fields.text("groupName"), fields.text("dataId"));
    }

    private static String cut(String text) {
        return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT);
    }
}
