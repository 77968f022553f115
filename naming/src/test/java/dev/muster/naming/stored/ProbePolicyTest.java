package dev.muster.naming.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.naming.NamingException;
import io.netty.util.NetUtil;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Judges literals only: nothing here resolves a name or opens a socket. */
class ProbePolicyTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "169.254.169.254",
                "169.254.0.1",
                "fe80::1",
                "[fe80::1]",
                "fe80::1%2",
                "::ffff:169.254.169.254",
                "::ffff:169.254.1.1%0",
                "::ffff:100.100.100.200%1",
                "fd00:ec2::254%1",
                "224.0.0.1",
                "100.100.100.200",
                "FD00:EC2:0::254"
            })
    void refuses(String address) {
        assertThatThrownBy(() -> ProbePolicy.checkLiteral(address))
                .isInstanceOf(NamingException.class)
                .hasMessageContaining(address);
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1", "10.0.0.7", "192.168.1.1", "2001:db8::1"})
    void allows(String address) {
        assertThat(ProbePolicy.allows(NetUtil.createInetAddressFromIpAddressString(address)))
                .isTrue();
    }
}
