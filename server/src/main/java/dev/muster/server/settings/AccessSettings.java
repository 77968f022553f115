package dev.muster.server.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.access.login.Administrator;
import dev.muster.access.login.TokenOptions;
import dev.muster.nacos.wire.Exposure;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The settings of authentication, checked. No message shows a secret.
 *
 * @param adminPassword for the first administrator; absent if one is to be generated
 */
public record AccessSettings(
        Exposure exposure, TokenOptions tokens, @Nullable String adminPassword, long auditBytes) {
    private static final int MIN_KEY_BYTES = 32;
    private static final long MIN_AUDIT_BYTES = 1 << 20;
    /** How the keys in Nacos's files and manuals begin. */
    private static final List<String> EXAMPLE_KEYS = List.of("SecretKey0123", "ThisIsMyCustomSecretKey");

    static AccessSettings from(Settings settings, List<String> boundAddresses) {
        if (!settings.text(Setting.SYSTEM, "nacos").equalsIgnoreCase("nacos"))
            throw settings.wrong(Setting.SYSTEM, "Muster checks only its own users; remove the setting");
        boolean loopbackOnly = Addresses.areLoopback(boundAddresses);
        boolean clientsOpen =
                settings.has(Setting.AUTH_ENABLED) ? !settings.flag(Setting.AUTH_ENABLED, false) : loopbackOnly;
        long auditBytes = settings.bytes(Setting.AUDIT_BYTES, 64 << 20);
        if (auditBytes < MIN_AUDIT_BYTES) throw settings.wrong(Setting.AUDIT_BYTES, "must be at least 1m");
        return new AccessSettings(
                new Exposure(clientsOpen, loopbackOnly, hostNames(settings), proxies(settings)),
                tokens(settings),
                adminPassword(settings),
                auditBytes);
    }

    /** Null if it is not set. */
    public static @Nullable String adminPassword(Settings settings) {
        return settings.password(Setting.ADMIN_PASSWORD);
    }

    /** Whether the administrator may have the password that Nacos used to ship: on a desk, or by express choice. */
    public boolean allowsKnownPassword() {
        return exposure.isOpenOnLoopback() || Administrator.NAME.equals(adminPassword);
    }

    @Override
    public String toString() {
        return exposure.toString();
    }

    private static TokenOptions tokens(Settings settings) {
        boolean acceptsNacos = settings.flag(Setting.NACOS_TOKENS, false);
        SecretKey key = settings.has(Setting.TOKEN_KEY) ? key(settings) : null;
        if (acceptsNacos && key == null)
            throw settings.wrong(Setting.NACOS_TOKENS, "that needs Nacos's " + Setting.TOKEN_KEY.key());
        return new TokenOptions(
                key, settings.integer(Setting.TOKEN_SECONDS, 1, Integer.MAX_VALUE, 18_000), acceptsNacos);
    }

    /** Base64, as Nacos has it; other text stands for itself. */
    private static SecretKey key(Settings settings) {
        String text = settings.text(Setting.TOKEN_KEY, "");
        byte[] decoded;
        try {
            decoded = Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            decoded = text.getBytes(UTF_8);
        }
        String plain = new String(decoded, ISO_8859_1);
        String remedy = "; remove it to have a key generated, or make one with `openssl rand -base64 32`";
        if (EXAMPLE_KEYS.stream().anyMatch(example -> text.startsWith(example) || plain.startsWith(example))) {
            throw new SettingException(settings.origin(Setting.TOKEN_KEY)
                    + " is one of Nacos's example keys, which everybody knows" + remedy);
        }
        if (decoded.length < MIN_KEY_BYTES) {
            throw new SettingException(settings.origin(Setting.TOKEN_KEY) + " has " + decoded.length
                    + " bytes once decoded, and needs " + MIN_KEY_BYTES + remedy);
        }
        return new SecretKeySpec(decoded, "HmacSHA256");
    }

    private static Set<String> hostNames(Settings settings) {
        return Stream.of(Setting.HOST_NAMES, Setting.BIND, Setting.OWN_ADDRESS)
                .flatMap(setting -> settings.items(setting).stream())
                .map(name -> name.toLowerCase(Locale.ROOT).replaceFirst(":\\d+$", ""))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static List<IpSubnetFilterRule> proxies(Settings settings) {
        List<IpSubnetFilterRule> ranges = new ArrayList<>();
        for (String range : settings.items(Setting.PROXIES)) {
            String[] parts = range.split("/", 2);
            InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0]);
            int bits = address == null ? 0 : 8 * address.getAddress().length;
            int prefix = parts.length == 1 ? bits : parts[1].matches("\\d{1,3}") ? Integer.parseInt(parts[1]) : 0;
            if (address == null || prefix < 1 || prefix > bits)
                throw settings.wrong(Setting.PROXIES, "must be addresses or ranges, such as 10.0.0.7,10.1.0.0/16");
            ranges.add(new IpSubnetFilterRule(address, prefix, IpFilterRuleType.ACCEPT));
        }
        return List.copyOf(ranges);
    }
}
