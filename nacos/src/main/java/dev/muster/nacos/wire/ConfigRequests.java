package dev.muster.nacos.wire;

import com.google.protobuf.ByteString;
import dev.muster.access.Caller;
import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.ConfigKey;
import dev.muster.config.Publication;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads configs from requests of any protocol. Bad input throws a {@link Refusal}. */
public final class ConfigRequests {
    /** Scripts compare this text. */
    public static final String NOT_FOUND = "config data not exist";

    /** With the rest of a reply, this fits the 10 MiB that the SDKs can read. */
    public static final int MAX_CONTENT_BYTES = 10_400_000;

    public static final String DEFAULT_TYPE = "text";

    private static final int MAX_ATTRIBUTE = 32 * 1024;
    private static final int MAX_LABEL = 256;
    private static final Set<String> TYPES = Set.of("properties", "xml", "json", "text", "html", "yaml", "toml");

    private ConfigRequests() {}

    public static ConfigKey key(Fields fields, String groupParameter, String namespaceParameter) {
        String dataId = NameRule.DATA_ID.check("dataId", fields.required("dataId"));
        String group = NameRule.GROUP.check(groupParameter, fields.required(groupParameter));
        return new ConfigKey(NameRule.namespace(fields, namespaceParameter), group, dataId);
    }

    /**
     * The key that a listener names, or null if no config can have such a name. That is no error, because clients listen
     * to all their configs in one request, and one odd name must not silence the rest.
     */
    public static @Nullable ConfigKey listenedKey(String dataId, String group, @Nullable String tenant) {
        String namespace = tenant == null || tenant.isBlank() ? NameRule.DEFAULT_NAMESPACE : tenant.strip();
        boolean valid =
                NameRule.DATA_ID.allows(dataId) && NameRule.GROUP.allows(group) && NameRule.NAMESPACE.allows(namespace);
        return valid ? new ConfigKey(namespace, group, dataId) : null;
    }

    /** A formal version. The attributes are in {@code extras}, under either of the spellings that the protocols use. */
    public static Publication publication(ConfigKey key, Fields fields, Fields extras, String casMd5, Author author) {
        String type = extras.text("type").toLowerCase(Locale.ROOT);
        String dataKey = bounded(extras, "encryptedDataKey", MAX_ATTRIBUTE);
        // It goes back to clients in a header.
        if (!isPrintableAscii(dataKey)) throw Fields.invalid("encryptedDataKey", "printable ASCII", dataKey);
        Attributes attributes = new Attributes(
                TYPES.contains(type) ? type : DEFAULT_TYPE,
                bounded(extras, "appName", MAX_LABEL),
                bounded(extras, "desc", MAX_ATTRIBUTE),
                bounded(extras, extras.has("configTags") ? "configTags" : "config_tags", MAX_ATTRIBUTE),
                bounded(extras, "use", MAX_ATTRIBUTE),
                bounded(extras, "effect", MAX_ATTRIBUTE),
                bounded(extras, "schema", MAX_ATTRIBUTE),
                dataKey);
        return new Publication(key, content(fields), attributes, author, expectedMd5(casMd5));
    }

    static String expectedMd5(String casMd5) {
        if (casMd5.length() > MAX_LABEL) throw Fields.invalid("casMd5", "an md5 in hex", casMd5);
        return casMd5.toLowerCase(Locale.ROOT);
    }

    /** The name that a request claims counts only if its caller has not logged in. */
    public static Author author(Fields fields, String clientIp, Caller caller) {
        if (!caller.name().isEmpty()) return new Author(caller.name(), clientIp);
        return new Author(bounded(fields, fields.has("srcUser") ? "srcUser" : "src_user", MAX_LABEL), clientIp);
    }

    public static boolean isPrintableAscii(String text) {
        return text.chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    private static ByteString content(Fields fields) {
        String text = fields.exact("content");
        if (text == null || text.isBlank()) throw fields.lacking("content");
        ByteString content = ByteString.copyFromUtf8(text);
        long escapedBytes = content.size() + escapeBytes(text);
        if (escapedBytes > MAX_CONTENT_BYTES) {
            throw Fault.TOO_LARGE.because("'content' has " + escapedBytes
                    + " bytes with the escapes of JSON; the limit is " + MAX_CONTENT_BYTES);
        }
        return content;
    }

    /** The same pass refuses half a surrogate pair, which encoding turns into '?'. */
    private static long escapeBytes(String text) {
        long extra = 0;
        for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
            c = text.codePointAt(i);
            if (c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t') extra += 1;
            else if (c < ' ') extra += 5;
            else if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                throw Fault.INVALID.because("'content' holds half a surrogate pair, so it is not Unicode text");
            }
        }
        return extra;
    }

    public static String bounded(Fields fields, String name, int maxLength) {
        String value = fields.text(name);
        if (value.length() > maxLength) throw Fields.invalid(name, "at most " + maxLength + " characters", value);
        return value;
    }
}
