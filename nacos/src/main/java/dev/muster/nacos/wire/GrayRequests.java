package dev.muster.nacos.wire;

import dev.muster.config.Gray;
import dev.muster.config.Publication;
import dev.muster.config.Versions;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Reads which variant of a config a request means. Bad input throws a {@link Refusal}, so that a change that is meant for
 * some clients is never taken as a change for all of them.
 */
public final class GrayRequests {
    /** The header, and the connection label, in which a client carries its tag. */
    public static final String TAG_HEADER = "Vipserver-Tag";

    /** The SDK puts this prefix before the labels in {@code nacos.app.conn.labels}. */
    private static final String TAG_LABEL = "app_" + TAG_HEADER;

    private static final int MAX_NAME = 128;
    private static final int MAX_TAG = 16;
    private static final int MAX_BETA_IPS = 1000;

    private GrayRequests() {}

    /** The tag of a gRPC client, or empty. */
    public static String tagOf(Map<String, String> labels) {
        String tag = labels.get(TAG_LABEL);
        return tag != null ? tag : labels.getOrDefault(TAG_HEADER, "");
    }

    /** The publication as the variant that the request asks for, or as it is. As in Nacos, addresses beat a tag. */
    static Publication aimed(Publication publication, Fields request, String betaIps) {
        if (!betaIps.isEmpty()) return publication.as(beta(betaIps));
        if (request.has("tag")) return publication.as(tag(request.text("tag")));
        if (request.has("grayName")) {
            throw Fault.INVALID.because("'grayName' does not say who gets the variant; give 'betaIps' or 'tag'");
        }
        return publication;
    }

    /** Empty if the request has none. */
    public static String name(Fields request) {
        return ConfigRequests.bounded(request, "grayName", MAX_NAME);
    }

    /** The name of the variant that a removal asks for, or {@link Gray#FORMAL}. */
    static String removed(Fields request, Versions versions) {
        if (request.has("grayName")) return name(request);
        if (request.has("betaIps")) return Gray.BETA;
        if (!request.has("tag")) return Gray.FORMAL;
        // Nacos 3.0 takes this parameter as the variant's whole name, and earlier versions as the tag.
        String tag = ConfigRequests.bounded(request, "tag", MAX_NAME);
        String name = Gray.tag(tag).name();
        return versions.named(name) == null && versions.named(tag) != null ? tag : name;
    }

    private static Gray tag(String tag) {
        if (tag.length() > MAX_TAG || !NameRule.GROUP.allows(tag)) {
            throw Fields.invalid("tag", "at most " + MAX_TAG + " letters, digits or characters of -_:.", tag);
        }
        return Gray.tag(tag);
    }

    private static Gray beta(String text) {
        String[] items = text.split(",", MAX_BETA_IPS + 1);
        Set<String> ips = new LinkedHashSet<>();
        for (String item : items) if (!item.isBlank()) ips.add(address(item.strip()));
        if (ips.isEmpty() || items.length > MAX_BETA_IPS) {
            throw Fields.invalid("betaIps", "from 1 to " + MAX_BETA_IPS + " addresses", text);
        }
        return Gray.beta(ips);
    }

    /** Addresses are compared as text: spelled as Java spells a peer's, or in brackets as the SDK claims an IPv6 one. */
    private static String address(String ip) {
        InetAddress parsed = ip.length() > 64 ? null : NetUtil.createInetAddressFromIpAddressString(ip);
        if (parsed == null) throw Fields.invalid("betaIps", "IP addresses with commas between them", ip);
        return ip.startsWith("[") ? "[" + parsed.getHostAddress() + "]" : parsed.getHostAddress();
    }
}
