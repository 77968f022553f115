package dev.muster.zookeeper.acl;

import io.netty.util.NetUtil;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An IPv4 or IPv6 address, with or without a prefix length. No name is ever resolved. */
final class Subnet {
    private final byte[] address;
    private final int bits;

    private Subnet(byte[] address, int bits) {
        this.address = address;
        this.bits = bits;
    }

    static @Nullable Subnet parse(String text) {
        String[] parts = text.split("/", 2);
        byte[] address = NetUtil.createByteArrayFromIpAddressString(parts[0]);
        if (address == null) return null;
        try {
            int bits = parts.length == 1 ? 8 * address.length : Integer.parseInt(parts[1]);
            return bits < 0 || bits > 8 * address.length ? null : new Subnet(address, bits);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    boolean contains(String ip) {
        byte[] other = NetUtil.createByteArrayFromIpAddressString(ip);
        if (other == null || other.length != address.length) return false;
        int first = Arrays.mismatch(address, other);
        return first < 0 || 8 * first + Integer.numberOfLeadingZeros((address[first] ^ other[first]) << 24) >= bits;
    }
}
