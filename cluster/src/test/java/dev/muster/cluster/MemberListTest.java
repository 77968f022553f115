package dev.muster.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberListTest {
    @Test
    void readsWhatNacosUsersWrite() {
        String text = "\uFEFF#example\r\n10.0.0.1:8847?raft_port=8807,10.0.0.2?raft_port=8808 # two\r\n\r\n"
                + " Nacos-0.Headless : 8849 nacos_1\n[0:0:0:0:0:0:0:1]:8850\n[FD00::A]\nfd00::a\n10.0.0.2:8848";

        assertThat(MemberList.parse(text, 8848).addresses())
                .map(NodeAddress::toString)
                .containsExactly(
                        "10.0.0.1:8847",
                        "10.0.0.2:8848",
                        "nacos-0.headless:8849",
                        "nacos_1:8848",
                        "[::1]:8850",
                        "[fd00::a]:8848");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:9848        | gRPC port for clients; list each node by its main port, as in a:8848
            a:9849        | port between nodes
            a:7848        | Raft port
            http://a:8848 | without a scheme
            a:88x8        | not a port number
            a:            | not a port number
            a:65000       | not between 1 and 64534
            10.0.0.256    | neither an IP address nor a host name
            a:8848;b:8848 | neither an IP address nor a host name
            0.0.0.0:8848  | every interface
            """)
    void aBadEntryIsNamedWithItsCause(String entry, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MemberList.parse("ok\n" + entry, 8848))
                .withMessageContainingAll(entry, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.0.0.1:8000 127.0.0.1:8010 |           | 127.0.0.1:8000
            127.0.0.1 127.0.0.2           | 127.0.0.2 | 127.0.0.2:8000
            localhost 127.0.0.2           | 127.0.0.1 | localhost:8000
            203.0.113.1 localhost           |           | localhost:8000
            203.0.113.1 203.0.113.2           | 203.0.113.2 | 203.0.113.2:8000
            """)
    void findsThisNode(String list, String ownHost, String expected) {
        assertThat(MemberList.parse(list, 8000).findSelf(ownHost)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            203.0.113.1 203.0.113.2 |           | no entry is an address of this machine
            127.0.0.1 127.0.0.2 | 127.0.0.3 | add 127.0.0.3:8000
            127.0.0.1:9000      |           | listed as 127.0.0.1:9000, which is the gRPC port
            127.0.0.1 127.0.0.2 |           | several entries
            """)
    void saysWhyThisNodeIsNotFound(String list, String ownHost, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MemberList.parse(list, 8000).findSelf(ownHost))
                .withMessageContaining(cause);
    }

    @Property(seed = "1", tries = 300)
    void layoutChangesNothing(@ForAll("addresses") List<NodeAddress> addresses, @ForAll Random random) {
        List<String> separators =
                List.of("\n", "\r\n", "\r", ",", " , ", "\t", " ", "\u00A0\n\n", " # a, b:1\r\n", "?raft_port=1,");
        var text = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
        addresses.forEach(address -> text.append(address).append(separators.get(random.nextInt(separators.size()))));

        assertThat(MemberList.parse(text.toString(), 8848).addresses())
                .isEqualTo(addresses.stream().distinct().toList());
    }

    @Property(seed = "2", tries = 3000)
    void anyTextIsRefusedOrReadBackTheSame(
            @ForAll @StringLength(max = 12) @Chars({'a', '1', '0', '.', ':', '[', ']', '%', '?', ' '}) String text) {
        List<NodeAddress> addresses;
        try {
            addresses = MemberList.parse(text, 8848).addresses();
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageStartingWith("member '");
            return;
        }
        addresses.forEach(
                address -> assertThat(NodeAddress.parse(address.toString(), 1)).isEqualTo(address));
    }

    @Provide
    Arbitrary<List<NodeAddress>> addresses() {
        Arbitrary<String> hosts = Combinators.combine(
                        Arbitraries.of("10.0.0.%d", "fd00::%x", "::%x:1", "node-%d.example"),
                        Arbitraries.integers().between(1, 255))
                .as((pattern, number) -> pattern.formatted(number));
        return Combinators.combine(hosts, Arbitraries.integers().between(8000, 9000))
                .as(NodeAddress::new)
                .list()
                .ofMaxSize(7);
    }
}
