package dev.muster.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The identity key and value that all nodes of a cluster share. Neither is ever sent or printed. */
public final class PeerSecret {
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec secret;

    /** Throws {@link IllegalArgumentException} if either part is blank. Spaces around them do not count. */
    public PeerSecret(String key, String value) {
        if (key.isBlank() || value.isBlank()) {
            throw new IllegalArgumentException(
                    "nacos.core.auth.server.identity.key and nacos.core.auth.server.identity.value"
                            + " must both be set, to the same text on every node");
        }
        // The length keeps ("ab", "c") apart from ("a", "bc").
        secret = new SecretKeySpec(
                (key.strip().length() + ":" + key.strip() + value.strip()).getBytes(UTF_8), ALGORITHM);
    }

    /** A secret that nobody else knows, for a node that is to have no peers. */
    public static PeerSecret random() {
        return new PeerSecret("random", HexFormat.of().formatHex(RandomIds.bytes(32)));
    }

    /** Proves the secret over a message of the caller's. No signature can serve as a proof in the peer handshake. */
    public byte[] sign(byte[] message) {
        return mac('S').doFinal(message);
    }

    /** The role stops a proof from being reflected to its sender, and the two challenges from being replayed. */
    byte[] proof(boolean byDialler, byte[] diallerChallenge, byte[] answererChallenge) {
        Mac mac = mac(byDialler ? 'D' : 'A');
        mac.update(diallerChallenge);
        return mac.doFinal(answererChallenge);
    }

    private Mac mac(char purpose) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(secret);
            mac.update((byte) purpose);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has " + ALGORITHM, e);
        }
    }
}
