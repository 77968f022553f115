package dev.muster.acceptance.history.nacos;

import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.harness.NacosApi.join;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.Command;
import dev.muster.acceptance.history.Promise;
import dev.muster.acceptance.history.Register;
import java.io.IOException;
import java.net.ConnectException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Calls one node over plain HTTP, which never repeats a write, and says what Muster promises for each reply. A reply
 * that no promise covers fails the test. Any thread.
 */
final class Client {
    private static final String NOTHING_WRITTEN = "nothing was written";
    private static final String MAYBE_WRITTEN = "may or may not";
    private static final String BEHIND = "may be behind";

    private static final String CONFIGS = "/v1/cs/configs";
    /** Never probed. */
    private static final int INSTANCE_PORT = 8001;

    private static final int WRITE_PATIENCE_MS = 15_000;
    /** Short, so that a paused node wakes up to reads that began after writes which it has missed. */
    private static final int READ_PATIENCE_MS = 700;

    private final Node node;
    private final boolean database;

    Client(Node node, boolean database) {
        this.node = node;
        this.database = database;
    }

    /** Every write is linearizable, through any node. */
    Answer<String> write(Target target, Command command) {
        Program process = node.program();
        Reply reply;
        try {
            reply = send(target, command);
        } catch (CompletionException e) {
            String reason = noReply(e);
            return e.getCause() instanceof ConnectException
                    ? new Answer.Failed<>(reason)
                    : new Answer.Unknown<>(reason);
        }
        if (says(reply, 503, NOTHING_WRITTEN)) return new Answer.Failed<>(NOTHING_WRITTEN);
        if (says(reply, 503, MAYBE_WRITTEN)) return new Answer.Unknown<>(MAYBE_WRITTEN);
        boolean mismatch = reply.status() == 500 && reply.text().equals("false");
        if (!mismatch) reply.ok();
        String output = mismatch ? Register.MISMATCH : Register.DONE;
        // A node that loses its database just after a commit acknowledges the write, and cannot show it until it is in
        // sync.
        if (database && target.kind() == Target.Kind.CONFIG && !isInSync()) {
            return new Answer.Ok<>(output, Promise.WRITE, UUID.randomUUID().toString());
        }
        return ok(output, Promise.WRITE, process);
    }

    /** Only a node that is in sync answers 404. */
    private boolean isInSync() {
        try {
            return get("never-written").status() == 404;
        } catch (CompletionException noReply) {
            return false;
        }
    }

    /** The value also goes in {@code src_user}, which history shows, without a login, for each time that it applied. */
    private Reply send(Target target, Command command) {
        String method = command instanceof Command.Remove ? "DELETE" : "POST";
        String value = command.value();
        if (target.kind() != Target.Kind.CONFIG) {
            Object[] where = {"serviceName", target.service(), "ip", target.ip(), "port", INSTANCE_PORT};
            Object[] what = join(where, "ephemeral", false, "metadata", Json.write(Json.object("value", value)));
            return call(WRITE_PATIENCE_MS, method, "/v1/ns/instance", what);
        }
        Object[] what = {"dataId", target.key(), "group", GROUP, "content", value, "src_user", value};
        if (command instanceof Command.Swap swap) what = join(what, "casMd5", md5(swap.expected()));
        return call(WRITE_PATIENCE_MS, method, CONFIGS, what);
    }

    private static String md5(String content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(content.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    Answer<String> read(Target target) {
        try {
            return target.kind() == Target.Kind.CONFIG ? readConfig(target) : readInstance(target, Promise.LOCAL_READ);
        } catch (CompletionException e) {
            return new Answer.Failed<>(noReply(e));
        }
    }

    /**
     * Only a node that is in sync promises a fresh config, and only such a node answers 404. So a 404 is always held to
     * be fresh, and so is a value from a process that has just answered 404 for a config that nobody writes. Any other
     * value may be old. With a database, a node that has missed a notice is behind until its next check, so any may be.
     */
    private Answer<String> readConfig(Target target) {
        Program process = node.program();
        boolean inSync = !database && isInSync();
        Reply reply = get(target.key());
        if (says(reply, 503, BEHIND)) return new Answer.Failed<>(BEHIND);
        if (reply.status() == 404)
            return ok(Register.ABSENT, database ? Promise.LOCAL_READ : Promise.FRESH_READ, process);
        return ok(reply.ok().text(), inSync && process.isAlive() ? Promise.FRESH_READ : Promise.LOCAL_READ, process);
    }

    /**
     * A change of an instance does not wait for other nodes, so a list may be old unless the caller knows that the node
     * has caught up.
     */
    Answer<String> readInstance(Target target, Promise promise) {
        Program process = node.program();
        Reply reply = call(READ_PATIENCE_MS, "GET", "/v1/ns/instance/list", "serviceName", target.service());
        String value = Json.elements(reply.ok().json().path("hosts")).stream()
                .filter(host -> host.path("ip").asText().equals(target.ip()))
                .map(Client::valueOf)
                .findAny()
                .orElse(Register.ABSENT);
        return ok(value, promise, process);
    }

    static String valueOf(JsonNode host) {
        return host.at("/metadata/value").asText();
    }

    /** If the process has ended during the call, it or its successor has answered, so the replica is like no other. */
    private Answer<String> ok(String output, Promise promise, Program process) {
        return new Answer.Ok<>(
                output, promise, node.host() + "/" + (process.isAlive() ? process.pid() : UUID.randomUUID()));
    }

    private Reply get(String dataId) {
        return call(READ_PATIENCE_MS, "GET", CONFIGS, "dataId", dataId, "group", GROUP);
    }

    private Reply call(int patienceMs, String method, String path, Object... parameters) {
        return node.http()
                .anonymous()
                .send(method, path, parameters)
                .orTimeout(patienceMs, TimeUnit.MILLISECONDS)
                .join();
    }

    private static boolean says(Reply reply, int status, String words) {
        return reply.status() == status && reply.text().contains(words);
    }

    private static String noReply(CompletionException failure) {
        if (failure.getCause() instanceof ConnectException) return "no connection";
        if (failure.getCause() instanceof IOException) return "broken connection";
        if (failure.getCause() instanceof TimeoutException) return "no reply in time";
        throw failure;
    }
}
