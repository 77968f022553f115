package dev.muster.cluster.tls;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.muster.cluster.tls.Credentials.Purpose;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.X509KeyManager;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
    private static final String NEW_EC = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";

    @TempDir
    static Path folder;

    @BeforeAll
    static void makeFiles() throws Exception {
        openssl("req -x509 " + NEW_EC + " -subj /CN=ca -days 90 -keyout ca.key -out ca.pem");
        openssl("req -x509 " + NEW_EC + " -subj /CN=ec -CA ca.pem -CAkey ca.key -keyout ec.key -out ec.pem");
        openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=rsa -addext extendedKeyUsage=serverAuth"
                + " -keyout rsa.key -out rsa.pem");
        openssl("rsa -traditional -in rsa.key -out rsa-old.key");
        openssl("rsa -traditional -aes128 -passout pass:secret -in rsa.key -out rsa-old-encrypted.key");
        openssl("ec -in ec.key -out ec-old.key");
        openssl("pkcs8 -topk8 -passout pass:secret -in ec.key -out encrypted.key");
        openssl("pkcs8 -topk8 -v1 PBE-SHA1-3DES -passout pass:secret -in ec.key -out encrypted-3des.key");
        openssl("x509 -in ec.pem -outform DER -out ec.der");
        Files.writeString(file("index"), "");
        Files.writeString(file("ca.conf"), """
                [ca]
                default_ca = own
                [own]
                database = index
                new_certs_dir = .
                rand_serial = yes
                default_md = sha256
                policy = any
                [any]
                commonName = supplied
                """);
        openssl("req -new -key ec.key -subj /CN=old -out old.csr");
        openssl("ca -batch -config ca.conf -cert ca.pem -keyfile ca.key -in old.csr"
                + " -startdate 20200101000000Z -enddate 20200201000000Z -out expired.pem");

        String untidy = "\uFEFFBag Attributes\n\n" + (text("ca.pem") + text("ec.key") + text("ec.pem")).indent(2);
        Files.writeString(file("untidy.pem"), untidy.replace("\n", " \r\n"));
        Files.writeString(file("utf16.pem"), untidy, UTF_16LE);
        Files.writeString(file("one-line.pem"), untidy.replace("\n", " "));
        Files.writeString(file("cut.pem"), text("ec.pem").replaceFirst("\n.*\n", "\n"));
    }

    @ParameterizedTest
    @CsvSource({
        "ec.pem, ec.key, CN=ec",
        "ec.pem, ec-old.key, CN=ec",
        "ec.pem, encrypted.key, CN=ec",
        "ec.pem, encrypted-3des.key, CN=ec",
        "rsa.pem, rsa.key, CN=rsa",
        "rsa.pem, rsa-old.key, CN=rsa",
        "untidy.pem, untidy.pem, CN=ec CN=ca",
        "utf16.pem, utf16.pem, CN=ec CN=ca",
        "one-line.pem, one-line.pem, CN=ec CN=ca"
    })
    void filesAreReadAsPeopleSaveThem(String chain, String key, String subjects) throws IOException {
        var keys = (X509KeyManager)
                Credentials.read(file(chain), file(key), "secret").keyManagers().getKeyManagers()[0];

        assertThat(keys.getCertificateChain("own"))
                .extracting(certificate -> certificate.getSubjectX500Principal().getName())
                .containsExactly(subjects.split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "ec.pem, ca.key, '', ca.key does not belong to a certificate in",
        "ec.pem, rsa.key, '', rsa.key does not belong to a certificate in",
        "expired.pem, ec.key, '', expired.pem expired at 2020-02-01T00:00:00Z",
        "absent.pem, ec.key, '', absent.pem does not exist",
        "., ec.key, '', cannot be read",
        "ec.der, ec.key, '', ec.der is not a PEM file",
        "cut.pem, ec.key, '', certificate 1 is damaged",
        "ec.key, ec.pem, '', BEGIN CERTIFICATE",
        "ec.pem, ec.pem, '', BEGIN PRIVATE KEY",
        "ec.pem, encrypted.key, '', no password is given",
        "ec.pem, encrypted.key, guess, the password is wrong",
        "rsa.pem, rsa-old-encrypted.key, secret, openssl pkcs8 -topk8",
        "rsa.pem, rsa.key, '', needs clientAuth in its extendedKeyUsage"
    })
    void aFileThatCannotBeUsedIsNamedWithTheCause(String chain, String key, String password, String message) {
        var settings = new TlsSettings(file(chain), file(key), password, null, List.of(), List.of());

        assertThatThrownBy(() -> new Tls(settings, Purpose.SERVER, Purpose.CLIENT))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anAuthorityThatHasExpiredIsNotTrusted() {
        assertThatThrownBy(() -> Authorities.read(file("expired.pem"))).hasMessageContaining("expired at 2020");
    }

    @Test
    void aRenewalThatIsHalfDoneChangesNothing() throws IOException {
        Path chain = Files.writeString(file("live.pem"), text("ec.pem"));
        Path key = Files.writeString(file("live.key"), text("ec.key"));
        var tls = new Tls(new TlsSettings(chain, key, "", null, List.of(), List.of()));
        Instant first = tls.expiry();
        assertThat(tls.renew()).isFalse();

        Files.writeString(chain, text("ca.pem"));
        assertThat(tls.renew()).isFalse();
        assertThat(tls.expiry()).isEqualTo(first);

        Files.writeString(key, text("ca.key"));
        assertThat(tls.renew()).isTrue();
        assertThat(tls.expiry()).isAfter(first);
    }

    private static Path file(String name) {
        return folder.resolve(name);
    }

    private static String text(String name) throws IOException {
        return Files.readString(file(name));
    }

    private static void openssl(String arguments) throws IOException, InterruptedException {
        Process process;
        try {
            process = new ProcessBuilder(("openssl " + arguments).split(" "))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            if (!Boolean.parseBoolean(System.getenv("CI"))) abort("openssl cannot run: " + e.getMessage());
            throw e;
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
