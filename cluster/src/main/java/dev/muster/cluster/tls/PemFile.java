package dev.muster.cluster.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.net.impl.pkcs1.PrivateKeyParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * A PEM file as it was when it was read. Text around the blocks and white space in them mean nothing. Each
 * {@link IOException} names the file and the cause, for the operator.
 */
record PemFile(Path path, String text) {
    private static final int MAX_BYTES = 4 << 20;
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

    static PemFile read(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            // Without the zero bytes, ASCII that was saved as UTF-16 is ASCII again.
            return new PemFile(path, new String(in.readNBytes(MAX_BYTES), ISO_8859_1).replace("\0", ""));
        } catch (NoSuchFileException e) {
            throw new IOException(path + " does not exist", e);
        } catch (AccessDeniedException e) {
            throw new IOException(path + " cannot be read by the user " + System.getProperty("user.name"), e);
        } catch (IOException e) {
            throw new IOException(path + " cannot be read: " + e.getMessage(), e);
        }
    }

    /** At least one, in the order of the file. */
    List<X509Certificate> certificates() throws IOException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (MatchResult block : blocks("CERTIFICATE")) {
            try {
                certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(bytes(block))));
            } catch (CertificateException | IllegalArgumentException e) {
                throw new IOException(path + ": certificate " + (certificates.size() + 1) + " is damaged", e);
            }
        }
        return certificates;
    }

    /** PKCS #8, which may be encrypted, or OpenSSL's traditional forms of RSA and EC keys. */
    PrivateKey privateKey(String password) throws IOException {
        MatchResult block = blocks("PRIVATE KEY").get(0);
        if (block.group(2).contains("ENCRYPTED")) {
            throw new IOException(
                    path + " is encrypted in OpenSSL's old way; convert it with: openssl pkcs8 -topk8 -in FILE");
        }
        try {
            byte[] der = bytes(block);
            return switch (block.group(1)) {
                case "RSA PRIVATE KEY" ->
                    KeyFactory.getInstance("RSA").generatePrivate(PrivateKeyParser.getRSAKeySpec(der));
                case "EC PRIVATE KEY" ->
                    KeyFactory.getInstance("EC").generatePrivate(PrivateKeyParser.getECKeySpec(der));
                case "ENCRYPTED PRIVATE KEY" -> pkcs8(decrypt(der, password));
                default -> pkcs8(der);
            };
        } catch (GeneralSecurityException | RuntimeException e) {
            throw new IOException(path + ": the key is damaged, or is neither an RSA nor an EC key", e);
        }
    }

    /** Without the text, which may be a key. */
    @Override
    public String toString() {
        return path.toString();
    }

    private static PrivateKey pkcs8(byte[] der) throws GeneralSecurityException {
        return KeyFactory.getInstance(PrivateKeyParser.getPKCS8EncodedKeyAlgorithm(der))
                .generatePrivate(new PKCS8EncodedKeySpec(der));
    }

    private byte[] decrypt(byte[] der, String password) throws IOException {
        if (password.isEmpty()) throw new IOException(path + " is encrypted, and no password is given for it");
        try {
            var encrypted = new EncryptedPrivateKeyInfo(der);
            // For PBES2, only the parameters name the cipher.
            String scheme = encrypted.getAlgName().startsWith("PBEWith")
                    ? encrypted.getAlgName()
                    : encrypted.getAlgParameters().toString();
            Cipher cipher = Cipher.getInstance(scheme);
            cipher.init(
                    Cipher.DECRYPT_MODE,
                    SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec(password.toCharArray())),
                    encrypted.getAlgParameters());
            return encrypted.getKeySpec(cipher).getEncoded();
        } catch (GeneralSecurityException | IOException e) {
            throw new IOException(
                    path + " cannot be decrypted: the password is wrong, or Java lacks the cipher (it has AES)", e);
        }
    }

    private List<MatchResult> blocks(String kind) throws IOException {
        List<MatchResult> blocks = BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).endsWith(kind))
                .toList();
        if (blocks.isEmpty()) {
            throw new IOException(
                    "%s is not a PEM file with a whole block from -----BEGIN %2$s----- to -----END %2$s-----"
                            .formatted(path, kind));
        }
        return blocks;
    }

    private static byte[] bytes(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }
}
