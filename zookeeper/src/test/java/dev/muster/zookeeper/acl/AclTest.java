package dev.muster.zookeeper.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.zookeeper.wire.Refusal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.Test;

class AclTest {
    private static Acl acl(String scheme, String id, Caller caller) throws Refusal {
        return Acl.requested(List.of(new ACL(Acl.READ, new Id(scheme, id))), caller);
    }

    private static boolean lets(String range, String address) throws Refusal {
        return acl("ip", range, Caller.NOBODY).allows(Caller.NOBODY.with(new Identity("ip", address)), Acl.READ);
    }

    @Test
    void rangesMatchByTheirPrefix() throws Refusal {
        assertThat(lets("127.0.0.1", "127.0.0.1")).isTrue();
        assertThat(lets("127.0.0.1", "127.0.0.2")).isFalse();
        assertThat(lets("127.0.128.0/17", "127.0.255.9")).isTrue();
        assertThat(lets("127.0.128.0/17", "127.0.127.9")).isFalse();
        assertThat(lets("0.0.0.0/0", "127.9.9.9")).isTrue();
        assertThat(lets("0.0.0.0/0", "0:0:0:0:0:0:0:1")).isFalse();
        assertThat(lets("::/127", "0:0:0:0:0:0:0:1")).isTrue();
    }

    @Test
    void anEntryThatNamesNobodyIsInvalid() {
        for (String entry : List.of(
                "world:all",
                "digest:name",
                "ip:localhost",
                "ip:127.0.0.1/33",
                "x509:name",
                "x509:CN=" + "a".repeat(5000),
                "sasl:a@b@c",
                "super:",
                "auth:")) {
            String[] parts = entry.split(":", 2);
            assertThatThrownBy(() -> acl(parts[0], parts[1], Caller.NOBODY.with(new Identity("ip", "127.0.0.1"))))
                    .as(entry)
                    .hasMessage("INVALID_ACL");
        }
    }

    /** ACLs are checked in apply, where an exception would halt the log on every node. */
    @Property(tries = 3000, seed = "1")
    void anyIdIsValidOrNot(@ForAll long seed) {
        List<String> parts = List.of(
                ":",
                "::",
                ".",
                "/",
                "%",
                "[",
                "]",
                "0",
                "1",
                "255",
                "ffff",
                "127.0.0.1",
                "-",
                "@",
                "CN=",
                "=",
                "#30",
                ",",
                "+",
                "\"",
                "\\",
                " ",
                "\u0661");
        Random random = new Random(seed);
        String id = random.ints(random.nextInt(7), 0, parts.size())
                .mapToObj(parts::get)
                .collect(Collectors.joining());
        for (String scheme : List.of("ip", "x509", "sasl", "digest")) {
            Identity named = new Identity(scheme, id);
            boolean valid = named.isValid();
            assertThat(valid
                            || !Caller.NOBODY
                                    .with(new Identity("ip", "127.0.0.1"))
                                    .answersTo(named))
                    .isTrue();
        }
    }

    @Test
    void authStandsForTheLoginsOfTheCaller() throws Refusal {
        Identity certificate = new Identity("x509", "CN=app");
        Caller caller = Caller.NOBODY
                .with(new Identity("ip", "127.0.0.1"))
                .with(certificate)
                .with(Identity.SUPER);
        Acl acl = acl("auth", null, Caller.from(caller.encoded()));

        assertThat(acl.entries()).containsExactly(new Acl.Entry(Acl.READ, certificate));
        assertThat(acl.allows(Caller.NOBODY.with(certificate), Acl.WRITE)).isFalse();
        assertThat(acl.allows(Caller.NOBODY.with(new Identity("sasl", "CN=app")), Acl.READ))
                .isFalse();
        assertThat(acl.allows(caller, Acl.WRITE)).isTrue();
    }

    @Test
    void aLongListAnswersEachCallerForItself() {
        Acl acl = new Acl(IntStream.range(0, 1000)
                .mapToObj(user -> new Acl.Entry(user % 2 == 0 ? Acl.READ : Acl.WRITE, new Identity("sasl", "u" + user)))
                .toList());
        Caller reader = Caller.NOBODY.with(new Identity("sasl", "u998"));
        for (int again = 0; again < 2; again++) {
            assertThat(acl.allows(reader, Acl.READ)).isTrue();
            assertThat(acl.allows(reader, Acl.WRITE)).isFalse();
            assertThat(acl.allows(reader.with(new Identity("sasl", "u999")), Acl.WRITE))
                    .isTrue();
            assertThat(acl.allows(Caller.NOBODY, Acl.READ)).isFalse();
            assertThat(acl.allows(Caller.NOBODY.with(new Identity("sasl", "super")), Acl.WRITE))
                    .isTrue();
            assertThat(acl.allows(Caller.NOBODY.with(new Identity("sasl", "super")), Acl.ADMIN))
                    .isFalse();
        }
    }
}
