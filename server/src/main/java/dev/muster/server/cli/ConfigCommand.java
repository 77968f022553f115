package dev.muster.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.muster.access.PrivateFile;
import dev.muster.config.ClashPolicy;
import dev.muster.config.Config;
import dev.muster.grpc.Intake;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.TypeByName;
import dev.muster.server.remote.Listing;
import dev.muster.server.remote.NacosClient;
import dev.muster.server.remote.RefusedException;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muster config}. */
@Command(
        name = "config",
        description = "Read, publish, list, export, import and migrate configs.",
        subcommands = MigrateCommand.class)
public final class ConfigCommand {
    private static final String ONE = "/v3/admin/cs/config";
    private static final String PATTERN = "Only these data ids; * stands for any text.";

    @Command(description = "Print a config's content: byte for byte, unless it goes to a terminal.")
    void get(
            @Mixin Login login,
            @Mixin Place place,
            @Mixin Output output,
            @Parameters(paramLabel = "DATA_ID") String dataId)
            throws IOException {
        JsonObject config = login.client().data(ONE, place.one("dataId", dataId));
        String content = config.getString("content");
        if (output.json || Boolean.getBoolean("muster.terminal")) {
            output.print(config, () -> content.replace("\t", "    ").lines().toList());
        } else {
            System.out.write(content.getBytes(UTF_8));
        }
        if (System.out.checkError()) throw new IOException("the output could not be written");
    }

    @Command(description = "Publish a config. Its type, description and other attributes stay unless they are given.")
    void put(
            @Mixin Login login,
            @Mixin Place place,
            @Mixin Output output,
            @Option(names = "--type", paramLabel = "TYPE", description = "Default for a new config: by its extension.")
                    @Nullable
                    String type,
            @Option(names = "--description", paramLabel = "TEXT") @Nullable String description,
            @Option(names = "--if-md5", paramLabel = "MD5", description = "Refuse if the config has another md5 now.")
                    @Nullable
                    String md5,
            @Parameters(paramLabel = "DATA_ID") String dataId,
            @Parameters(paramLabel = "FILE", description = "UTF-8 text, or - for standard input.") Path file)
            throws IOException {
        if (md5 != null && !md5.matches("\\p{XDigit}{32}")) throw new IOException("--if-md5 takes 32 hex digits");
        ByteString content = ByteString.copyFrom(read(file, ConfigRequests.MAX_CONTENT_BYTES));
        if (!content.isValidUtf8()) throw new IOException(file + " is not UTF-8 text; convert it first");
        NacosClient client = login.client();
        Map<String, Object> form = place.one("dataId", dataId);
        JsonObject old = attributes(client, form);
        for (String kept : List.of("desc", "use", "effect", "schema"))
            form.put(kept, Objects.toString(old.getValue(kept), ""));
        form.put("type", type != null ? type : Objects.toString(old.getValue("type"), TypeByName.of(dataId)));
        if (description != null) form.put("desc", description);
        if (md5 != null) form.put("casMd5", md5);
        form.put("content", content.toStringUtf8());
        client.write("POST", ONE, form);
        String published = Config.md5Of(content);
        output.print(Map.of("md5", published), () -> List.of("Published " + dataId + " with md5 " + published));
    }

    @Command(description = "List the configs of a namespace.")
    void list(
            @Mixin Login login,
            @Mixin Place place,
            @Mixin Output output,
            @Parameters(paramLabel = "PATTERN", arity = "0..1", defaultValue = "", description = PATTERN)
                    String pattern)
            throws IOException {
        List<JsonObject> configs = Listing.CONFIGS.read(login.client(), place.many("dataId", pattern));
        output.print(
                configs,
                () -> Output.table(
                        "GROUP DATA_ID TYPE MODIFIED APPLICATION",
                        configs,
                        config -> List.of(
                                config.getString("groupName"),
                                config.getString("dataId"),
                                Objects.toString(config.getValue("type"), ""),
                                Instant.ofEpochMilli(config.getLong("modifyTime", 0L))
                                        .truncatedTo(ChronoUnit.SECONDS),
                                Objects.toString(config.getValue("appName"), ""))));
    }

    @Command(description = "Save the configs of a namespace in a zip that Muster and Nacos can import.")
    void export(
            @Mixin Login login,
            @Mixin Place place,
            @Mixin Output output,
            @Option(names = "--data-id", paramLabel = "PATTERN", defaultValue = "", description = PATTERN)
                    String pattern,
            @Parameters(paramLabel = "FILE") Path file)
            throws IOException {
        NacosClient client = login.client();
        int count = PrivateFile.save(
                file,
                () -> new ByteArrayInputStream(client.download(ONE + "/export", place.many("dataId", pattern))),
                written -> {
                    try (ZipFile zip = new ZipFile(written.toFile())) {
                        // One entry is the metadata. An empty export must not replace a backup because of a typing
                        // error.
                        if (zip.size() > 1) return zip.size() - 1;
                        throw new IOException("no config of namespace " + place.namespace + " matches; nothing saved");
                    }
                });
        output.print(Map.of("count", count), () -> List.of("Saved " + count + " configs in " + file));
    }

    @Command(name = "import", description = "Publish the configs of an exported zip. Exits with 1 if any was refused.")
    int importZip(
            @Mixin Login login,
            @Mixin Output output,
            @Option(
                            names = {"-n", "--namespace"},
                            paramLabel = "ID",
                            defaultValue = NameRule.DEFAULT_NAMESPACE,
                            description = "Where to. Default: public.")
                    String namespace,
            @Option(
                            names = "--policy",
                            paramLabel = "POLICY",
                            defaultValue = "abort",
                            description =
                                    "For configs that exist: abort (the default; writes nothing), skip or overwrite.")
                    ClashPolicy policy,
            @Parameters(paramLabel = "FILE") Path file)
            throws IOException {
        byte[] zip = read(file, Intake.MAX_MESSAGE_BYTES);
        JsonObject result = login.client()
                .upload(ONE + "/import", Map.of("namespaceId", namespace, "policy", policy), zip)
                .getJsonObject("data");
        List<JsonObject> failed = Listing.objects(result, "failData");
        output.print(result, () -> {
            List<String> lines = new ArrayList<>();
            for (JsonObject entry : Listing.objects(result, "unrecognizedData"))
                lines.add("Ignored " + entry.getString("itemName") + ": " + entry.getString("reason"));
            for (JsonObject config : failed) {
                lines.add("Refused %s/%s: %s"
                        .formatted(config.getString("group"), config.getString("dataId"), config.getString("reason")));
            }
            lines.add(
                    policy == ClashPolicy.ABORT && !failed.isEmpty()
                            ? "Nothing was imported; --policy skip or overwrite imports the rest"
                            : "Imported %d configs, and skipped %d that exist"
                                    .formatted(result.getInteger("succCount"), result.getInteger("skipCount")));
            return lines;
        });
        return failed.isEmpty() ? 0 : 1;
    }

    /** Empty for a new config, and for a user who may write it but not read it. Only v1 gives all attributes. */
    private static JsonObject attributes(NacosClient client, Map<String, Object> key) throws IOException {
        Map<String, Object> query = new HashMap<>(key);
        query.put("show", "all");
        query.put("tenant", key.get("namespaceId"));
        query.put("group", key.get("groupName"));
        try {
            return client.get("/v1/cs/configs", query);
        } catch (RefusedException e) {
            if (e.isMissing() || e.isDenied()) return new JsonObject();
            throw e;
        }
    }

    private static byte[] read(Path file, int maxBytes) throws IOException {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes)
                throw new IOException(file + " has more than " + maxBytes + " bytes, which is the limit");
            return bytes;
        }
    }
}
