package dev.muster.server.importer;

import com.google.protobuf.ByteString;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.nacos.wire.NameRule;
import dev.muster.server.Progress;
import dev.muster.server.importer.Tally.Kind;
import dev.muster.server.remote.NacosClient;
import dev.muster.server.remote.RefusedException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Compares a Nacos with Muster thing by thing and writes what is missing, so a run can follow any other, whole or broken. */
public final class Importer {
    /** Enough to share Muster's syncs, and few enough for a Nacos that is in use. */
    private static final int THREADS = 8;

    /** No config has this md5, and a publish with a wrong one can only create. */
    private static final String NO_MD5 = "0".repeat(32);

    private final NacosClient nacos;
    private final V3Source muster;
    private final Writes writes;
    private final Progress progress;

    private interface Step<T> {
        void copy(T thing) throws IOException;
    }

    public Importer(
            NacosClient nacos, NacosClient muster, boolean overwrite, boolean dryRun, Consumer<String> progress) {
        this.nacos = nacos;
        this.muster = new V3Source(muster);
        this.writes = new Writes(new Tally(), overwrite, dryRun);
        this.progress = new Progress(progress);
    }

    /** Copies these namespaces, or all if there is none. Blocks. */
    public Tally copy(List<String> only) throws IOException, InterruptedException {
        Source source = detect();
        Map<String, JsonObject> theirs = byId(source.namespaces());
        Map<String, JsonObject> ours = byId(muster.namespaces());
        ServiceCopier services = new ServiceCopier(source, muster, writes);
        for (String namespace : only.isEmpty() ? theirs.keySet() : only) {
            JsonObject listed = theirs.get(namespace);
            if (listed == null) writes.tally().remark(Kind.NAMESPACE, namespace, "Nacos does not list it");
            else if (!namespace.equals(NameRule.DEFAULT_NAMESPACE)) copyNamespace(namespace, listed, ours);
            try {
                each(namespace + ": configs", configs(source, namespace), key -> copyConfig(source, key, namespace));
                each(namespace + ": services", source.services(namespace), services::copy);
            } catch (RefusedException e) {
                throw explained(e);
            }
        }
        return writes.tally();
    }

    private Source detect() throws IOException {
        for (Source source : List.of(new V3Source(nacos), new V1Source(nacos))) {
            try {
                if (!source.namespaces().isEmpty()) return source;
            } catch (RefusedException e) {
                if (!e.lacksRoute()) throw explained(e);
            }
        }
        throw new IOException("found no Nacos API at " + nacos + "; give its main port and its context path");
    }

    private IOException explained(RefusedException refusal) {
        String reason = refusal.isDenied()
                ? " wants the login of an administrator; see --from-user"
                : " refuses to list its data: " + refusal.getMessage();
        return new IOException(nacos + reason, refusal);
    }

    private static Map<String, JsonObject> byId(List<JsonObject> namespaces) {
        Map<String, JsonObject> byId = new LinkedHashMap<>();
        for (JsonObject namespace : namespaces) {
            String id = namespace.getString("namespace");
            byId.putIfAbsent(id == null || id.isEmpty() ? NameRule.DEFAULT_NAMESPACE : id, namespace);
        }
        return byId;
    }

    private void copyNamespace(String id, JsonObject theirs, Map<String, JsonObject> ours) throws IOException {
        Optional<Map<String, String>> present =
                Optional.ofNullable(ours.get(id)).map(Importer::namespaceValues);
        Map<String, String> form = namespaceValues(theirs);
        writes.reconcile(Kind.NAMESPACE, id, form, present, () -> {
            form.put("namespaceId", id);
            muster.client().write(present.isPresent() ? "PUT" : "POST", V3Source.NAMESPACE, form);
        });
    }

    private static Map<String, String> namespaceValues(JsonObject namespace) {
        return Writes.values(
                namespace.copy().put("namespaceName", namespace.getValue("namespaceShowName")),
                "namespaceName",
                "namespaceDesc");
    }

    private List<ConfigKey> configs(Source source, String namespace) throws IOException {
        Map<String, ConfigKey> distinct = new LinkedHashMap<>();
        for (ConfigKey key : source.configs(namespace)) {
            String name = name(namespace, key);
            if (distinct.putIfAbsent(name, key) != null)
                writes.refuse(Kind.CONFIG, name, "the one under the id 'public', as the default namespace has one too");
        }
        return List.copyOf(distinct.values());
    }

    private void copyConfig(Source source, ConfigKey from, String namespace) throws IOException {
        JsonObject theirs = source.config(from).orElse(null);
        if (theirs == null) return;
        Map<String, String> wanted = Writes.values(
                theirs,
                "content",
                "type",
                "desc",
                "appName",
                "configTags",
                "use",
                "effect",
                "schema",
                "encryptedDataKey");
        // A publish clears only the description. What else Nacos leaves unsaid stays as it is in Muster.
        wanted.entrySet()
                .removeIf(value -> value.getValue().isEmpty() && !value.getKey().equals("desc"));
        if (wanted.containsKey("encryptedDataKey")
                && !Config.md5Of(ByteString.copyFromUtf8(wanted.getOrDefault("content", "")))
                        .equals(theirs.getString("md5"))) {
            writes.refuse(
                    Kind.CONFIG, name(namespace, from), "Nacos decrypts it for this API; publish it from a client");
            return;
        }
        ConfigKey key = new ConfigKey(namespace, from.group(), from.dataId());
        Optional<JsonObject> ours;
        try {
            ours = muster.config(key);
        } catch (RefusedException e) {
            if (e.status() >= 500) throw e;
            writes.refuse(Kind.CONFIG, name(namespace, key), String.valueOf(e.getMessage()));
            return;
        }
        writes.reconcile(
                Kind.CONFIG,
                name(namespace, key),
                wanted,
                ours.map(config -> Writes.values(config, "content", "type", "desc", "appName", "configTags")),
                () -> {
                    Map<String, Object> form = V3Source.parameters(key);
                    form.putAll(wanted);
                    // What somebody has published since the comparison stays.
                    form.put(
                            "casMd5",
                            ours.map(config -> config.getString("md5")).orElse(NO_MD5));
                    muster.client().write("POST", V3Source.CONFIG, form);
                });
    }

    private static String name(String namespace, ConfigKey key) {
        return namespace + "/" + key.group() + "/" + key.dataId();
    }

    private <T> void each(String label, List<T> things, Step<T> step) throws IOException, InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<Future<?>> steps = new ArrayList<>();
            for (T thing : things) {
                steps.add(threads.submit(() -> {
                    step.copy(thing);
                    return thing;
                }));
            }

            for (int done = 0; done < steps.size(); done++) {
                int soFar = done;
                progress.nowAndThen(() -> label + " " + soFar + " of " + steps.size());
                finish(steps.get(done), things.get(done));
            }
            progress.say(label + " " + steps.size() + " of " + steps.size());
        } finally {
            threads.shutdownNow();
        }
    }

    private static void finish(Future<?> step, Object thing) throws IOException, InterruptedException {
        try {
            step.get();
        } catch (ExecutionException e) {
            Object reason = e.getCause() instanceof IOException cause ? cause.getMessage() : e.getCause();
            throw new IOException("stopped at " + thing + ": " + reason + ". Run it again to go on", e);
        }
    }
}
