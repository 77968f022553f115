package dev.muster.naming.stored;

import static java.util.Objects.requireNonNull;

import dev.muster.naming.NamingException;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Set;

/** Which addresses a health check may dial. Whoever can register an instance chooses the address. */
final class ProbePolicy {
    /** The cloud metadata services that are not link-local: Alibaba Cloud's, and those of AWS and Google on IPv6. */
    private static final Set<String> METADATA_SERVICES = Set.of("100.100.100.200", "fd00:ec2::254", "fd20:ce::254");

    private ProbePolicy() {}

    static boolean allows(InetAddress given) {
        // With a scope id, an IPv4-mapped address keeps its IPv6 form, and would pass every test below.
        InetAddress address = requireNonNull(
                NetUtil.createInetAddressFromIpAddressString(NetUtil.bytesToIpAddress(given.getAddress())));
        return !address.isLinkLocalAddress()
                && !address.isMulticastAddress()
                && !METADATA_SERVICES.contains(NetUtil.toAddressString(address));
    }

    /** Throws {@link NamingException} for a forbidden literal. A host name is judged each time that it is resolved. */
    static void checkLiteral(String host) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        if (address != null && !allows(address)) {
            throw NamingException.invalid(
                    host
                            + " is a link-local, multicast or cloud metadata address, which the health check of a persistent instance may not dial");
        }
    }
}
