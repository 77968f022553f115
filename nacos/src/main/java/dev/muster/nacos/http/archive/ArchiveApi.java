package dev.muster.nacos.http.archive;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.google.protobuf.ByteString;
import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.config.Author;
import dev.muster.config.ClashPolicy;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.http.config.ConfigFilter;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.Namespaces;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.Resources;
import dev.muster.nacos.wire.Turns;
import io.vertx.core.http.HttpHeaders;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** All routes about many configs at once, on one event loop. The work, and each config's check of rights, is in {@link Turns}. */
public final class ArchiveApi {
    private static final String V1 = "/v1/cs/configs";
    private static final String V3 = "/v3/admin/cs/config";
    private static final int REMOVALS_AT_ONCE = 200;

    private final ConfigStore store;
    private final Turns turns;

    private ArchiveApi(Backend backend) {
        this.store = backend.configs().store();
        this.turns = backend.turns();
    }

    public static void addTo(Routes routes, Backend backend) {
        ArchiveApi api = new ArchiveApi(backend);
        Guard<Request> reads = Guard.anyUser(Action.READ);
        Guard<Request> writes = Guard.anyUser(Action.WRITE);
        Routes.Route export = (request, response) -> api.export(request, response, Format.CURRENT);
        Routes.Route importZip = api::importZip;
        Routes.Route copy = api::copy;
        Routes.Route remove = api::remove;
        routes.addWhen("export", GET, reads, (request, response) -> api.export(request, response, Format.OLD), V1)
                .addWhen("exportV2", GET, reads, export, V1)
                .add(GET, reads, export, V3 + "/export")
                .addWhen("import", POST, writes, importZip, V1)
                .add(POST, writes, importZip, V3 + "/import")
                .takeFile(V1, V3 + "/import")
                .addWhen("clone", POST, writes, copy, V1)
                .add(POST, writes, copy, V3 + "/clone")
                .addWhen("delType", DELETE, writes, remove, V1)
                .add(DELETE, writes, remove, V3 + "/batch");
    }

    private void export(Request request, Response response, Format format) {
        Fields fields = request.fields();
        Caller caller = request.caller();
        String namespace =
                fields.has("ids") ? "" : visibleNamespace(request, request.api().configNamespace());
        ConfigFilter filter = new ConfigFilter(fields, request.api(), true);
        Supplier<ByteString> job = () -> {
            ConfigIndex index = Selection.current(store);
            List<Map.Entry<ConfigKey, Config>> chosen = namespace.isEmpty()
                    ? Selection.read(index, List.copyOf(Selection.ids(fields)), caller)
                    : index.in(namespace).entrySet().stream()
                            .filter(entry -> caller.may(Action.READ, Resources.of(entry.getKey()))
                                    && filter.matches(entry.getKey(), entry.getValue()))
                            .toList();
            if (chosen.stream()
                            .map(entry -> entry.getKey().namespace())
                            .distinct()
                            .count()
                    > 1)
                throw Fault.INVALID.because("'ids' names configs of several namespaces, but an export holds one");
            return format.zip(chosen.stream()
                    .map(entry -> Item.of(entry.getKey().group(), entry.getKey().dataId(), entry.getValue()))
                    .toList());
        };
        inTurn(request, response, job, zip -> {
            String time =
                    DateTimeFormatter.ofPattern("yyyyMMddHHmmss").format(LocalDateTime.now(ZoneId.systemDefault()));
            response.header(HttpHeaders.CONTENT_DISPOSITION, "attachment;filename=nacos_config_export_" + time + ".zip")
                    .send(200, "application/zip", zip);
        });
    }

    private void importZip(Request request, Response response) {
        // Of the v1 config routes, Nacos calls it this on this one alone.
        boolean oddName = request.api() == Api.V1 && request.fields().has("namespace");
        Batch batch = batch(request, oddName ? "namespace" : request.api().configNamespace());
        ByteString zip = request.file();
        account(request, response, () -> {
            if (zip.isEmpty())
                throw BadArchive.Kind.EMPTY.because("send the zip as the form's file (curl -F file=@NAME)");
            batch.requireNamespace();
            Archive archive =
                    Archive.read(zip, Unzipper.forHeap(Runtime.getRuntime().maxMemory()));
            if (archive.items().isEmpty()) {
                throw BadArchive.Kind.EMPTY.because("the zip holds no config"
                        + archive.ignored().stream()
                                .findFirst()
                                .map(entry -> "; " + Refusal.quote(entry.name()) + " is " + entry.reason())
                                .orElse(""));
            }
            return batch.publish(archive.items(), archive.ignored());
        });
    }

    private void copy(Request request, Response response) {
        Batch batch = batch(request, request.api().configNamespace());
        ByteString body = request.body();
        boolean v1 = request.api() == Api.V1;
        account(request, response, () -> {
            ByteString object = ByteString.copyFromUtf8("{\"configs\":")
                    .concat(body.isEmpty() ? ByteString.copyFromUtf8("[]") : body)
                    .concat(Json.END_OBJECT);
            List<Fields> wanted = Json.parse(object.toByteArray(), "the body").objects("configs");
            if (wanted.isEmpty()) throw BadArchive.Kind.NOTHING_SELECTED.because("the body's list names no config");
            batch.requireNamespace();
            List<Long> ids = wanted.stream()
                    .map(one -> one.whole(v1 ? "cfgId" : "configId", 0, Long.MAX_VALUE))
                    .toList();
            List<Item> items = new ArrayList<>();
            for (Map.Entry<ConfigKey, Config> source : Selection.read(store.index(), ids, batch.caller())) {
                Fields names = wanted.get(items.size());
                items.add(Item.of(
                        names.text(
                                v1 ? "group" : "targetGroupName",
                                source.getKey().group()),
                        names.text(
                                v1 ? "dataId" : "targetDataId", source.getKey().dataId()),
                        source.getValue()));
            }
            return batch.publish(items, List.of());
        });
    }

    private void remove(Request request, Response response) {
        Fields fields = request.fields();
        fields.required("ids");
        Caller caller = request.caller();
        Author author = author(request);
        account(request, response, () -> {
            List<CompletableFuture<?>> removals = new ArrayList<>();
            for (Map.Entry<ConfigKey, Config> config : Selection.find(
                            Selection.current(store), Selection.ids(fields), caller, Action.WRITE)
                    .values()) {
                if (removals.size() >= REMOVALS_AT_ONCE)
                    removals.get(removals.size() - REMOVALS_AT_ONCE).join();
                removals.add(store.remove(config.getKey(), author));
            }
            removals.forEach(CompletableFuture::join);
            return new Outcome(ByteString.copyFromUtf8("true"), !removals.isEmpty(), "removed=" + removals.size());
        });
    }

    private Batch batch(Request request, String namespaceParameter) {
        String policy = request.fields().text("policy", ClashPolicy.ABORT.name());
        return new Batch(
                store,
                visibleNamespace(request, namespaceParameter),
                Arrays.stream(ClashPolicy.values())
                        .filter(known -> known.name().equalsIgnoreCase(policy))
                        .findAny()
                        .orElseThrow(() -> Fields.invalid("policy", "ABORT, SKIP or OVERWRITE", policy)),
                request.caller(),
                author(request));
    }

    private static String visibleNamespace(Request request, String parameter) {
        return Namespaces.visible(request.caller(), NameRule.namespace(request.fields(), parameter));
    }

    private static Author author(Request request) {
        return ConfigRequests.author(request.fields(), request.clientIp(), request.caller());
    }

    /** These answers have an envelope in v1 too, where the code of success is 200. */
    private void account(Request request, Response response, Supplier<Outcome> job) {
        int success = request.api() == Api.V1 ? 200 : 0;
        Supplier<Outcome> answer = () -> {
            try {
                Outcome done = job.get();
                return new Outcome(Response.envelope(success, "success", done.json()), done.changed(), done.summary());
            } catch (BadArchive e) {
                return new Outcome(
                        Response.envelope(
                                e.code(request.api()),
                                String.valueOf(e.getMessage()),
                                ByteString.copyFromUtf8("{\"succCount\":0}")),
                        false,
                        "written=0");
            }
        };
        inTurn(request, response, answer, outcome -> {
            response.ended(outcome.changed() ? 200 : Fault.INVALID.status(), outcome.summary());
            response.json(outcome.json());
        });
    }

    private <T> void inTurn(Request request, Response response, Supplier<T> job, Consumer<T> send) {
        if (!response.isOpen()) return;
        CompletableFuture<Boolean> delivered = new CompletableFuture<>();
        request.http().response().bodyEndHandler(ended -> delivered.complete(true));
        response.onAbandoned(() -> delivered.complete(false));
        response.after(turns.run(job, delivered), send);
    }
}
